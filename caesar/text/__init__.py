"""From a string or a document to tokens and sentences, with offsets into the text as given."""
