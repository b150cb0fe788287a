"""The state folder and out/."""
