"""The objects as players know them. Signs, unlike dishes, give nobody a reason to prefer one."""

RESTAURANTS = (
    ("Red Fox", "🦊"),
    ("Night Owl", "🦉"),
    ("Blue Whale", "🐳"),
    ("Busy Bee", "🐝"),
    ("Green Frog", "🐸"),
    ("Lazy Panda", "🐼"),
    ("Octopus", "🐙"),
    ("Gold Lion", "🦁"),
    ("Old Turtle", "🐢"),
    ("Penguin", "🐧"),
    ("Butterfly", "🦋"),
    ("Hedgehog", "🦔"),
    ("Grey Wolf", "🐺"),
    ("Elephant", "🐘"),
    ("Koala", "🐨"),
    ("Zebra", "🦓"),
    ("Giraffe", "🦒"),
    ("Dolphin", "🐬"),
    ("Ladybird", "🐞"),
    ("Tiger", "🐯"),
)
