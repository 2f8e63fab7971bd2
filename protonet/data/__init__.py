"""Folders, zips, project files, links and public sets, each read into a `Dataset`."""
