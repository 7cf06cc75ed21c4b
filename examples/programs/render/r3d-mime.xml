<?xml version="1.0" encoding="UTF-8"?>
<!-- The shared MIME database has no type for PLY, and a thumbnailer is chosen by type. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/vnd.ply">
    <comment>PLY model</comment>
    <alias type="model/x-ply"/>
    <magic priority="60">
      <match type="string" offset="0" value="ply\nformat "/>
      <match type="string" offset="0" value="ply\r\nformat "/>
    </magic>
    <glob pattern="*.ply"/>
  </mime-type>
</mime-info>
