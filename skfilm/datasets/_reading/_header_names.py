"""The headers that each column goes by, in the languages of the main markets."""

# Case, accents, spaces and punctuation don't matter. Of two in a file, the first wins.
HEADERS = {
    "imdb_id": "imdb id, const, tconst, imdb title id, imdb编号",
    "title": (
        "title, movie title, film title, primary title, movie, film, movie name, "
        "film name, series title, name, working title, project, original title, "
        "título, película, título original, nombre, titre, titel, titolo, название, "
        "片名, 电影名, 电影名称, 影片名称, 名称, 标题, 电影, "
        "영화명, 제목, タイトル, 作品名"
    ),
    "year": (
        "year, release year, released year, title year, start year, "
        "año, anio, anyo, année, jahr, anno, год, 年份, 上映年份, 年代, 제작연도, 연도"
    ),
    "synopsis": (
        "synopsis, overview, plot, plot summary, summary, description, storyline, "
        "logline, extract, sinopsis, argumento, resumen, descripción, sinopse, "
        "trama, handlung, описание, 剧情简介, 简介, 梗概, 줄거리, あらすじ"
    ),
    "genres": (
        "genres, genre, listed in, géneros, género, genere, жанр, "
        "类型, 电影类型, 장르, ジャンル"
    ),
    "writers": (
        "writers, writer, screenwriters, screenwriter, screenplay, written by, "
        "guion, guionistas, guionista, scénariste, drehbuch, сценарий, 编剧, 각본, 脚本"
    ),
    "studios": (
        "studios, studio, production companies, production company, companies, "
        "company, production, productoras, productora, estudio, "
        "制片公司, 出品公司, 制作公司, 제작사"
    ),
    "collection": (
        "collection, belongs to collection, franchise, "
        "colección, saga, franquicia, 系列"
    ),
    "sequel": "sequel, is sequel, secuela, 续集",
    "countries": (
        "countries, country, production countries, countries origin, "
        "country of origin, origin country, países, país, pays, land, paese, страна, "
        "制片国家/地区, 国家/地区, 国家, 地区, 국적, 대표국적, 국가"
    ),
    "languages": (
        "languages, language, spoken languages, original language, "
        "idiomas, idioma, langue, sprache, 语言"
    ),
    "release_date": (
        "release date, released, date of release, release, premiere, date published, "
        "original release date, theatrical release date, opening date, open, date, "
        "fecha de estreno, fecha estreno, estreno, fecha, "
        "date de sortie, kinostart, премьера, 上映日期, 上映时间, 개봉일, 公開日"
    ),
    "budget": (
        "budget, production budget, estimated budget, presupuesto, orçamento, бюджет, "
        "预算, 制作成本, 成本, 제작비, 製作費"
    ),
    "directors": (
        "directors, director, director name, directed by, directores, dirección, "
        "diretor, réalisateur, regie, regia, режиссер, 导演, 감독, 監督"
    ),
    "cast": (
        "cast, actors, actor, actor name, stars, star, starring, lead, actress, "
        "reparto, actores, elenco, acteurs, darsteller, attori, актеры, "
        "主演, 演员, 배우, 出演"
    ),
    "runtime": (
        "runtime, runtime minutes, running time, duration, length, "
        "duración, duração, durée, laufzeit, durata, 片长, 时长, 상영시간, 上映時間"
    ),
    "certificate": (
        "certificate, certification, mpaa, mpa, mpaa rating, content rating, "
        "age rating, age certification, rated, clasificación, fsk, 分级, 등급"
    ),
    "poster": "poster, poster file, cartel, 海报",
    "revenue": (
        "revenue, worldwide gross, gross worldwide, world gross, global gross, "
        "worldwide box office, box office worldwide, worldwide revenue, "
        "revenue worldwide, worldwide, worldwide collection, box office, total gross, "
        "gross, recaudación, taquilla, ingresos, bilheteria, recettes, incasso, сборы, "
        "累计票房, 总票房, 票房, 누적매출액, 매출액, 興行収入"
    ),
    "rating": (
        "rating, imdb rating, rating imdb, vote average, average rating, avg vote, "
        "imdb score, score, nota media, nota, puntuación, valoración, рейтинг, "
        "豆瓣评分, 评分, 평점"
    ),
    "votes": (
        "votes, num votes, vote count, imdb votes, number of votes, no of votes, "
        "num voted users, votos, votaciones, 评价人数, 评分人数"
    ),
    # These aren't film columns: read_films leaves them under their own names.
    "crew": "crew",
    "title_type": (
        "title type, type, media type, content type, show type, kind, category, "
        "format, series or movie, tipo, typ, тип, 类别, 유형"
    ),
    "user": "user, user id, usuario, 用户",
    "user_rating": (
        "user rating, your rating, you rated, my rating, my score, "
        "nota usuario, mi nota, tu nota, 我的评分, 个人评分"
    ),
    "rated_on": (
        "rated on, rated at, date rated, watched date, timestamp, "
        "fecha de voto, 评分日期, 打分日期"
    ),
}
# Headers that often hold a film column, but too often something else to be read as it.
DOUBTFUL_HEADERS = {
    "synopsis": "story, introduction, about, info",
    "writers": "author, authors, script",
    "studios": "distributor, producer",
    "collection": "series",
    "budget": "cost",
    "revenue": "sales, earnings, collection, takings",
    "rating": "imdb",
}
