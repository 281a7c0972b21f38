"""Recorded logs: KITTI, MOTChallenge, image folders and videos."""
