# For .github/workflows/ of a project whose requirements.txt has jaywalk, pytest and pytest-xdist, and whose stack.yaml
# names its own stages. The baseline is made from the target branch in the same job, so both halves meet the same CPU.
name: Safety
on: pull_request
permissions:
  contents: read

jobs:
  safety:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: base
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
      - run: pip install -r requirements.txt
      - name: What must always hold
        run: pytest tests --numprocesses auto --junitxml runs/junit.xml
      - name: Drive the target branch
        run: jaywalk study urban/test --seeds 20 --stack base/stack.yaml --no-report --out runs/baseline
      - name: Is this change worse?
        run: jaywalk check urban/test --baseline runs/baseline --stack stack.yaml --out runs/check
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: safety-reports
          path: runs
