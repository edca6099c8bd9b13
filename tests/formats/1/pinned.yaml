version: 1
reason: Slugs are unique now.
ops:
  - op: set_status
    story: S-2
    status: done
pin:
  before:
    - ee09f83a1d3e67347934ee19b4cb7f4eca9612965a68fc531a5618bd2dd2047c
  after:
    - 6095887062890b6ad7949cf813ea3bb944d89614cddb918bd58f5476c129aafe
