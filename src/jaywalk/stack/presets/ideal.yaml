description: Five oracles. It knows all that the sensors could see, and nothing else.
detection: oracle
localization: oracle
tracking: oracle
prediction: oracle
latency: 0
