"""Judge the versions of a page: what really changed, and what only looks as if it had.

`reading` turns a body into a snapshot, through `html_blocks`, `json_blocks`, `feeds` or
`selecting`, with a product's offer from `buy_box` and `declared_offers`. `lines` masks the noise
that `values` finds and that `memory` has learned. `judging` leaves out the posts that `pagination`
explains, compares the `main_text`, the `side_text` and the `offers`, and checks `topics`.
"""
