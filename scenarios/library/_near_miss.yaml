# What every near miss of a recorded drive shares. Its file gives `lead`, the seconds from its start to the meeting.
parameters:
  delay: {value: 0, search: [-0.6, 0.6], about: "seconds by which the victim comes later"}
  speed: {value: 1, min: 0.2, max: 2.5, search: [0.8, 1.4], about: "a factor on the victim's speed"}
  ego_speed: {value: 1, min: 0.2, max: 3, search: [0.8, 1.2], about: "a factor on the ego's speed"}
derived:
  lead: 5
  # At another speed of the ego, the victim is still timed to meet it.
  later: $(delay + (lead / ego_speed - lead))
drive: {seconds: $(seconds / ego_speed), ego_speed: $ego_speed}
