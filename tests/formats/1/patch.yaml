version: 1
reason: Every operation of format 1
ops:
  - {op: assign_ids}
  - {op: add_field, field: depends_on}
  - {op: add_field, field: description}
  - {op: set_status, story: TD-001, status: done}
  - {op: set_points, story: TD-002, points: 8}
  - {op: set_priority, story: TD-003, priority: S}
  - {op: set_title, story: TD-010, title: Tell a video from a playlist.}
  - {op: set_description, story: TD-011, description: In the playlist's own order.}
  - {op: add_epic, id: E6, title: Packaging, priority: C, after: E5}
  - {op: add_story, epic: E6, id: TD-050, title: Ship a wheel., points: 2, criteria: [It installs.]}
  - {op: add_note, story: TD-012, text: Compare by id.}
  - {op: add_criterion, story: TD-013, text: The reason is shown.}
  - {op: add_dependency, story: TD-021, on: TD-020}
  - {op: remove_dependency, story: TD-023, on: TD-020}
  - {op: split, story: TD-022, into: [{title: Send events., points: 3}, {title: Resume a stream., points: 2}]}
  - {op: move, story: TD-032, epic: E3}
  - {op: renumber, story: TD-041, id: TD-060}
  - {op: remove, story: TD-042}
  - {op: reorder_epics, order: [E2, E1]}
