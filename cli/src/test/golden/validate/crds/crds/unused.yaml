# Names no group that the definition uses, so it is never parsed.
spec: {group: other.example.com
