description: A group with a child walks onto a zebra crossing, and somebody comes the other way.
extends: urban/_crosser
derived: {due: 6}
road: {kind: straight, crossings: [$(40 + way + 0.8)]}
actors:
  child:
    kind: child
    at: {s: $(way + 0.7), d: $(start - 0.2)}
    path: [{s: $(way + 0.7), d: $far_side}]
    script: [{when: {meet: {impact: $(impact - 15)}}, do: {kph: $walk_kph}}]
  companion:
    kind: adult
    at: {s: $(way + 1.4), d: $(start - 0.6)}
    path: [{s: $(way + 1.4), d: $far_side}]
    script: [{when: {meet: {impact: $(impact - 50)}}, do: {kph: $(0.95 * walk_kph)}}]
  oncomer:
    kind: adult
    at: {s: $(way + 2.1), d: $(far_side - 0.8)}
    path: [{s: $(way + 2.1), d: $(start - 0.5)}]
    script: [{when: {time: 2.5}, do: {kph: 4.8}}]
