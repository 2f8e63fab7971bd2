"""Classes of pictures as they are kept on disk: folders, zips and project files."""
