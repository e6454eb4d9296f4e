"""What the fetchers share: a cache folder, a patient client, and Wikidata's model."""
