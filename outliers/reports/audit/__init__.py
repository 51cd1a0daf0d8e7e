"""An audit for a terminal, a program, a chat and a browser."""
