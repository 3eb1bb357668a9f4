"""Play by post. It works on texts, and neither reads nor prints.

`mailbox` begins, opens and joins a game, and takes letters. It gives a `PostalSession`, which is
played like any session until it is time to `send`. `standing` reads standing orders, and `deputies`
answer for the sides whose players are not there.
"""
