description: Perfect perception of whatever the sensors could see, with no latency.
detection: oracle
localization: oracle
tracking: oracle
prediction: oracle
latency: 0
