"""Rendering in Chromium. The browser has no network of its own: the fetcher answers for it."""
