"""gnome_thumbnail.py MODEL PICTURE: whether GNOME's thumbnail of the model has the picture's pixels.

As for the file manager, the library finds the entry for the file's type, and runs it in its sandbox.
"""
import sys

import gi

gi.require_version("GdkPixbuf", "2.0")
gi.require_version("GnomeDesktop", "4.0")
from gi.repository import GdkPixbuf, Gio, GnomeDesktop  # noqa: E402

model = Gio.File.new_for_path(sys.argv[1])
kind = model.query_info("standard::content-type", Gio.FileQueryInfoFlags.NONE).get_content_type()
factory = GnomeDesktop.DesktopThumbnailFactory.new(GnomeDesktop.DesktopThumbnailSize.LARGE)
thumbnail = factory.generate_thumbnail(model.get_uri(), kind)
if thumbnail.get_pixels() != GdkPixbuf.Pixbuf.new_from_file(sys.argv[2]).get_pixels():
    sys.exit(f"The thumbnail of {sys.argv[1]} differs from {sys.argv[2]}")
