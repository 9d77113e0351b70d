"""A package, so that Playwright stops after these tests: its event loop would block asyncio.run."""
