"""Private. Agents playing episodes, in this process or in workers."""
