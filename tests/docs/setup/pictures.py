from pathlib import Path

from skfilm.datasets import make_pictures

for number, (picture, emotion) in enumerate(zip(*make_pictures(120), strict=True)):
    folder = Path("photos", emotion)
    folder.mkdir(parents=True, exist_ok=True)
    picture.save(folder / f"{number}.png")
