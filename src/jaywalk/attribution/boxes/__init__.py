"""What is particular to a black box: finding one that is wired as stages, and the evidence about its tracks."""
