"""The small worlds that lessons share: documents, a shop and a catalogue of tools."""
