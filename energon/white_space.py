"""The characters that Go trims, for text that Terraform or Argo CD reads."""

# Unicode's White_Space. Python's strip() would also remove four control characters.
SPACE = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000"
SPACE += "".join(map(chr, range(0x2000, 0x200B)))
