description: Failures that a search found.
seeds: 1
suite:
- family-01.yaml
- family-02.yaml
