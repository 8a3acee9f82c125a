<?xml version="1.0" encoding="utf-8"?>
<problem short-name="a">
  <judging input-file="" output-file="a.out"><testset name="tests">
    <time-limit>2000</time-limit><memory-limit>268435456</memory-limit><test-count>3</test-count>
    <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
    <tests><test sample="true" group="0"/><test cmd="a 1 'b c'" from-file="2" group="1" points="2.5"/><test cmd="a 1 'b c'" from-file="3" group="1" points="4"/></tests>
    <groups><group name="1" points-policy="each-test"><dependencies><dependency group="0"/></dependencies></group></groups>
  </testset></judging>
  <files><executables><executable><source path="a.cpp"/></executable></executables></files>
  <assets><checker type="testlib"><source path="a.cpp"/></checker><solutions><solution tag="main"><source path="a.cpp"/></solution></solutions></assets>
</problem>
