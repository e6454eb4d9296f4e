"""Models on disk, in a form that later versions open."""
