"""Users' text made safe for a web page or a terminal."""
