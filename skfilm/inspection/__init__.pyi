from ._recommend import recommend as recommend
