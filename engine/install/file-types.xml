<?xml version="1.0" encoding="UTF-8"?>
<!-- What engine.desktop opens and shared-mime-info lacks. Many other files end in .map, so a Quake
     level is told by its contents. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="model/x-geomview-off">
    <comment>OFF model</comment>
    <glob pattern="*.off"/>
  </mime-type>
  <mime-type type="model/x-ply">
    <comment>PLY model</comment>
    <glob pattern="*.ply"/>
  </mime-type>
  <mime-type type="application/x-pk3">
    <comment>PK3 game data</comment>
    <sub-class-of type="application/zip"/>
    <glob pattern="*.pk3"/>
  </mime-type>
  <mime-type type="application/x-quake-bsp">
    <comment>Compiled Quake level</comment>
    <glob pattern="*.bsp" weight="40"/>
  </mime-type>
  <mime-type type="text/x-quake-map">
    <comment>Quake level</comment>
    <sub-class-of type="text/plain"/>
    <magic>
      <match type="string" offset="0:4096" value="&quot;classname&quot; &quot;worldspawn&quot;"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-tiled-tmx">
    <comment>Tiled map</comment>
    <sub-class-of type="application/xml"/>
    <glob pattern="*.tmx"/>
  </mime-type>
  <mime-type type="text/x-engine-grid">
    <comment>Grid level</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.grid"/>
  </mime-type>
</mime-info>
