"""The guided examination, defined once for the capture node, the browser and the guide video."""
