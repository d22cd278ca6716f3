config:
  aws:defaultTags:
    tags:
      team: platform
  aws:ignoreTags:
    keyPrefixes: [scanner/]
