"""What SigLIP is told that the labels of pictures mean."""

# They suit an emotion, and any other noun or adjective.
TEMPLATES = (
    "a photo of {}",
    "a picture that evokes {}",
    "this image gives a feeling of {}",
)

# The eight emotions of Mikels and others (2005).
EMOTIONS = {
    "amusement": (
        "a funny, playful photo that makes people laugh",
        "people having fun and being entertained",
    ),
    "anger": (
        "an angry, furious, aggressive scene",
        "a photo of rage, protest and conflict",
    ),
    "awe": (
        "a breathtaking, majestic view that inspires wonder",
        "an awe-inspiring, magnificent sight",
    ),
    "contentment": (
        "a calm, cosy scene of quiet happiness",
        "feeling content, relaxed and at peace",
    ),
    "disgust": (
        "a disgusting, gross, revolting photo",
        "something dirty, rotten and repulsive",
    ),
    "excitement": (
        "an exciting, thrilling moment full of energy",
        "excited people cheering and celebrating",
    ),
    "fear": (
        "a scary, frightening, creepy photo",
        "a terrifying scene of danger and horror",
    ),
    "sadness": (
        "a sad, lonely, melancholy photo",
        "a scene of grief, loss and tears",
    ),
}
