"""Each gives the function that puts its backup back."""


def back_up_server(server):
    image = server._tables._db.serialize()
    return lambda: server._tables._db.deserialize(image)


def back_up(app, files="*.sqlite3"):
    app.close()
    images = {file: file.read_bytes() for file in app.folder.glob(files)}
    app.start()

    def restore():
        app.close()
        for file, image in images.items():
            file.write_bytes(image)
        app.start()

    return restore
