extends: crossing.yaml
road: {file: street.xodr, scenery: null}
