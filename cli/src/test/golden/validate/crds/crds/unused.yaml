# Names no group that the definition uses, so it is never parsed.
# Nor do storage.example.com/v1 and sub.storage.example.com count as a mention.
spec: {group: other.example.com
