<?xml version="1.0" encoding="UTF-8"?>
<!-- Model-labelled, written for this project.
     A reconstruction of the example of Paroubek and Tannier, "A Rough Set Formalization
     of Quantitative Evaluation with Ambiguity" (2012), whose figure is lost.
     The hypothesis: two certain chunks and two choices, so D = 2/4 and alpha = 4/7. -->
<Document dtdVersion="1.1" file="hypothesis.xml">
<!-- Léa porte une robe bleue à pois. -->
<Sentence id="E1">
  <T id="E1T1" start="0" end="3">Léa</T><T id="E1T2" start="4" end="9">porte</T><T id="E1T3" start="10" end="13">une</T>
  <T id="E1T4" start="14" end="18">robe</T><T id="E1T5" start="19" end="24">bleue</T><T id="E1T6" start="25" end="26">à</T>
  <T id="E1T7" start="27" end="31">pois</T><T id="E1T8" start="31" end="32">.</T>
  <G id="E1G1" type="GN"><W id="E1F1" tokens="E1T1"/></G> <!-- Léa -->
  <G id="E1G2" type="NV"><W id="E1F2" tokens="E1T2"/></G> <!-- porte -->
  <W id="E1F3" tokens="E1T3"/> <!-- une -->
  <W id="E1F4" tokens="E1T4"/> <!-- robe -->
  <W id="E1F5" tokens="E1T5"/> <!-- bleue -->
  <W id="E1F6" tokens="E1T6"/> <!-- à -->
  <W id="E1F7" tokens="E1T7"/> <!-- pois -->
  <W id="E1F8" tokens="E1T8"/> <!-- . -->
  <G id="E1G3" type="GN" from="E1F3" to="E1F4" choice="c1"/> <!-- une robe -->
  <G id="E1G4" type="GA" from="E1F5" to="E1F5" choice="c1"/> <!-- bleue -->
  <G id="E1G5" type="GP" from="E1F6" to="E1F7" choice="c2"/> <!-- à pois -->
  <G id="E1G6" type="GP" from="E1F6" to="E1F8" choice="c2"/> <!-- à pois. -->
  <G id="E1G7" type="GN" from="E1F7" to="E1F8" choice="c2"/> <!-- pois. -->
</Sentence>
</Document>
