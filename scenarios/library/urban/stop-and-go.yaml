description: A walker comes up to the kerb and stops, as if to wait, and then steps out after all.
extends: urban/_crosser
derived: {due: 7, start: $(-edge - 2.5)}
actors:
  walker:
    kph: 4.5
    script:
      - when: {travelled: 1.5}
        do: {kph: 0, run_up: 0.5}
      - when: {after: 1}
        do:
          arrive:
            at: {s: $way, d: $(1.815 * (impact / 100 - 0.5))}
            other_at: {s: $(way - 3.528 - 0.25)}
            kph: $walk_kph
            steady: $(edge + 1.815 * (impact / 100 - 0.5) - 0.2)
