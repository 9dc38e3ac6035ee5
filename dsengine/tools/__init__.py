"""The tools that every game has: screenshots, GIFs, snapshots and the inspector. No pyglet here."""
