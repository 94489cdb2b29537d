"""The capture node: it leads an examination, records it, and delivers it."""
