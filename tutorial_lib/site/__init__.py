"""The site and the command line. Nothing here runs in the page but the files in `browser`."""
