"""The reader's own files: reading.py reads one, saving.py writes one, and form/ is lesson 07's."""
