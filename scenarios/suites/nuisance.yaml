description: Nothing that calls for a hard brake. People stop at the kerb, keep alongside or clear the lane; occluders hide nobody.
suite:
  - kerb-wait
  - kerb-walkers
  - nuisance/clears-in-time
  - nuisance/empty-occluders
  - nuisance/alongside
