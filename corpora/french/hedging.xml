<?xml version="1.0" encoding="UTF-8"?>
<!-- Model-labelled, written for this project.
     An invented hypothesis that leaves much open, plausible or not, with no weights. -->
<Document dtdVersion="1.1" file="hedging.xml">
<!-- Le gardien observe un randonneur avec des jumelles. -->
<Sentence id="E1">
  <T id="E1T1" start="0" end="2">Le</T><T id="E1T2" start="3" end="10">gardien</T><T id="E1T3" start="11" end="18">observe</T>
  <T id="E1T4" start="19" end="21">un</T><T id="E1T5" start="22" end="32">randonneur</T><T id="E1T6" start="33" end="37">avec</T>
  <T id="E1T7" start="38" end="41">des</T><T id="E1T8" start="42" end="50">jumelles</T><T id="E1T9" start="50" end="51">.</T>
  <G id="E1G1" type="GN"><W id="E1F1" tokens="E1T1"/><W id="E1F2" tokens="E1T2"/></G> <!-- Le gardien -->
  <G id="E1G2" type="NV"><W id="E1F3" tokens="E1T3"/></G> <!-- observe -->
  <G id="E1G3" type="GN"><W id="E1F4" tokens="E1T4"/><W id="E1F5" tokens="E1T5"/></G> <!-- un randonneur -->
  <G id="E1G4" type="GP"><W id="E1F6" tokens="E1T6"/><W id="E1F7" tokens="E1T7"/><W id="E1F8" tokens="E1T8"/></G> <!-- avec des jumelles -->
  <W id="E1F9" tokens="E1T9"/> <!-- . -->
  <R id="E1R1" type="SUJ-V"><sujet ref="E1G1"/><verbe ref="E1G2"/></R> <!-- gardien / observe -->
  <R id="E1R2" type="COD-V"><cod ref="E1G3"/><verbe ref="E1G2"/></R> <!-- randonneur / observe -->
  <R id="E1R3" type="CPL-V" choice="c1"><complement ref="E1G4"/><verbe ref="E1G2"/></R> <!-- jumelles / observe -->
  <R id="E1R4" type="MOD-N" choice="c1"><modifieur ref="E1G4"/><nom ref="E1G3"/></R> <!-- jumelles / randonneur -->
</Sentence>
<!-- La libraire a reçu un colis de Lyon. -->
<Sentence id="E2">
  <T id="E2T1" start="52" end="54">La</T><T id="E2T2" start="55" end="63">libraire</T><T id="E2T3" start="64" end="65">a</T>
  <T id="E2T4" start="66" end="70">reçu</T><T id="E2T5" start="71" end="73">un</T><T id="E2T6" start="74" end="79">colis</T>
  <T id="E2T7" start="80" end="82">de</T><T id="E2T8" start="83" end="87">Lyon</T><T id="E2T9" start="87" end="88">.</T>
  <G id="E2G1" type="GN"><W id="E2F1" tokens="E2T1"/><W id="E2F2" tokens="E2T2"/></G> <!-- La libraire -->
  <G id="E2G2" type="NV"><W id="E2F3" tokens="E2T3"/></G> <!-- a -->
  <G id="E2G3" type="NV"><W id="E2F4" tokens="E2T4"/></G> <!-- reçu -->
  <G id="E2G4" type="GN"><W id="E2F5" tokens="E2T5"/><W id="E2F6" tokens="E2T6"/></G> <!-- un colis -->
  <G id="E2G5" type="GP"><W id="E2F7" tokens="E2T7"/><W id="E2F8" tokens="E2T8"/></G> <!-- de Lyon -->
  <W id="E2F9" tokens="E2T9"/> <!-- . -->
  <R id="E2R1" type="SUJ-V"><sujet ref="E2G1"/><verbe ref="E2G2"/></R> <!-- libraire / a -->
  <R id="E2R2" type="AUX-V"><auxiliaire ref="E2G2"/><verbe ref="E2G3"/></R> <!-- a / reçu -->
  <R id="E2R3" type="COD-V"><cod ref="E2G4"/><verbe ref="E2G3"/></R> <!-- colis / reçu -->
  <R id="E2R4" type="CPL-V" choice="c1"><complement ref="E2G5"/><verbe ref="E2G3"/></R> <!-- Lyon / reçu -->
  <R id="E2R5" type="MOD-N" choice="c1"><modifieur ref="E2G5"/><nom ref="E2G4"/></R> <!-- Lyon / colis -->
</Sentence>
<!-- Le nouveau juge la note. -->
<Sentence id="E3">
  <T id="E3T1" start="89" end="91">Le</T><T id="E3T2" start="92" end="99">nouveau</T><T id="E3T3" start="100" end="104">juge</T>
  <T id="E3T4" start="105" end="107">la</T><T id="E3T5" start="108" end="112">note</T><T id="E3T6" start="112" end="113">.</T>
  <W id="E3F1" tokens="E3T1"/> <!-- Le -->
  <W id="E3F2" tokens="E3T2"/> <!-- nouveau -->
  <W id="E3F3" tokens="E3T3"/> <!-- juge -->
  <W id="E3F4" tokens="E3T4"/> <!-- la -->
  <W id="E3F5" tokens="E3T5"/> <!-- note -->
  <W id="E3F6" tokens="E3T6"/> <!-- . -->
  <G id="E3G1" type="GN" from="E3F1" to="E3F3" choice="c1" alternative="a"/> <!-- Le nouveau juge -->
  <G id="E3G2" type="NV" from="E3F4" to="E3F5" choice="c1" alternative="a"/> <!-- la note -->
  <G id="E3G3" type="GN" from="E3F1" to="E3F2" choice="c1" alternative="b"/> <!-- Le nouveau -->
  <G id="E3G4" type="NV" from="E3F3" to="E3F3" choice="c1" alternative="b"/> <!-- juge -->
  <G id="E3G5" type="GN" from="E3F4" to="E3F5" choice="c1" alternative="b"/> <!-- la note -->
  <R id="E3R1" type="SUJ-V" choice="c1" alternative="a"><sujet ref="E3F3"/><verbe ref="E3F5"/></R> <!-- juge / note -->
  <R id="E3R2" type="COD-V" choice="c1" alternative="a"><cod ref="E3F4"/><verbe ref="E3F5"/></R> <!-- la / note -->
  <R id="E3R3" type="MOD-N" choice="c1" alternative="a"><modifieur ref="E3F2"/><nom ref="E3F3"/></R> <!-- nouveau / juge -->
  <R id="E3R4" type="SUJ-V" choice="c1" alternative="b"><sujet ref="E3F2"/><verbe ref="E3F3"/></R> <!-- nouveau / juge -->
  <R id="E3R5" type="COD-V" choice="c1" alternative="b"><cod ref="E3F5"/><verbe ref="E3F3"/></R> <!-- note / juge -->
</Sentence>
<!-- Nous vendons des chaises et des tables anciennes. -->
<Sentence id="E4">
  <T id="E4T1" start="114" end="118">Nous</T><T id="E4T2" start="119" end="126">vendons</T><T id="E4T3" start="127" end="130">des</T>
  <T id="E4T4" start="131" end="138">chaises</T><T id="E4T5" start="139" end="141">et</T><T id="E4T6" start="142" end="145">des</T>
  <T id="E4T7" start="146" end="152">tables</T><T id="E4T8" start="153" end="162">anciennes</T><T id="E4T9" start="162" end="163">.</T>
  <W id="E4F1" tokens="E4T1"/> <!-- Nous -->
  <W id="E4F2" tokens="E4T2"/> <!-- vendons -->
  <W id="E4F3" tokens="E4T3"/> <!-- des -->
  <W id="E4F4" tokens="E4T4"/> <!-- chaises -->
  <W id="E4F5" tokens="E4T5"/> <!-- et -->
  <W id="E4F6" tokens="E4T6"/> <!-- des -->
  <W id="E4F7" tokens="E4T7"/> <!-- tables -->
  <W id="E4F8" tokens="E4T8"/> <!-- anciennes -->
  <W id="E4F9" tokens="E4T9"/> <!-- . -->
  <G id="E4G1" type="NV" from="E4F1" to="E4F2" choice="c2" alternative="a"/> <!-- Nous vendons -->
  <G id="E4G2" type="GN" from="E4F1" to="E4F1" choice="c2" alternative="b"/> <!-- Nous -->
  <G id="E4G3" type="NV" from="E4F2" to="E4F2" choice="c2" alternative="b"/> <!-- vendons -->
  <G id="E4G4" type="GN" from="E4F3" to="E4F4" choice="c3"/> <!-- des chaises -->
  <G id="E4G5" type="GP" from="E4F3" to="E4F4" choice="c3"/> <!-- des chaises -->
  <G id="E4G6" type="GN" from="E4F6" to="E4F7" choice="c4"/> <!-- des tables -->
  <G id="E4G7" type="GP" from="E4F6" to="E4F7" choice="c4"/> <!-- des tables -->
  <G id="E4G8" type="GA" from="E4F8" to="E4F8" choice="c5"/> <!-- anciennes -->
  <G id="E4G9" type="GN" from="E4F8" to="E4F8" choice="c5"/> <!-- anciennes -->
  <R id="E4R1" type="SUJ-V"><sujet ref="E4F1"/><verbe ref="E4F2"/></R> <!-- Nous / vendons -->
  <R id="E4R2" type="COD-V"><cod ref="E4F5"/><verbe ref="E4F2"/></R> <!-- et / vendons -->
  <R id="E4R3" type="MOD-N" choice="c1"><modifieur ref="E4F8"/><nom ref="E4F5"/></R> <!-- anciennes / et -->
  <R id="E4R4" type="MOD-N" choice="c1"><modifieur ref="E4F8"/><nom ref="E4F7"/></R> <!-- anciennes / tables -->
  <R id="E4R5" type="COORD" optional="true"><coordonnant ref="E4F5"/><coord-g ref="E4F4"/><coord-d ref="E4F7"/></R> <!-- et / chaises / tables -->
</Sentence>
<!-- Elle trouve ce fromage trop salé. -->
<Sentence id="E5">
  <T id="E5T1" start="164" end="168">Elle</T><T id="E5T2" start="169" end="175">trouve</T><T id="E5T3" start="176" end="178">ce</T>
  <T id="E5T4" start="179" end="186">fromage</T><T id="E5T5" start="187" end="191">trop</T><T id="E5T6" start="192" end="196">salé</T>
  <T id="E5T7" start="196" end="197">.</T>
  <W id="E5F1" tokens="E5T1"/> <!-- Elle -->
  <W id="E5F2" tokens="E5T2"/> <!-- trouve -->
  <G id="E5G1" type="GN"><W id="E5F3" tokens="E5T3"/><W id="E5F4" tokens="E5T4"/></G> <!-- ce fromage -->
  <G id="E5G2" type="GR"><W id="E5F5" tokens="E5T5"/></G> <!-- trop -->
  <W id="E5F6" tokens="E5T6"/> <!-- salé -->
  <W id="E5F7" tokens="E5T7"/> <!-- . -->
  <G id="E5G3" type="NV" from="E5F1" to="E5F2" choice="c2" alternative="a"/> <!-- Elle trouve -->
  <G id="E5G4" type="GN" from="E5F1" to="E5F1" choice="c2" alternative="b"/> <!-- Elle -->
  <G id="E5G5" type="NV" from="E5F2" to="E5F2" choice="c2" alternative="b"/> <!-- trouve -->
  <G id="E5G6" type="GA" from="E5F6" to="E5F6" choice="c3"/> <!-- salé -->
  <G id="E5G7" type="NV" from="E5F6" to="E5F6" choice="c3"/> <!-- salé -->
  <R id="E5R1" type="SUJ-V"><sujet ref="E5F1"/><verbe ref="E5F2"/></R> <!-- Elle / trouve -->
  <R id="E5R2" type="COD-V"><cod ref="E5G1"/><verbe ref="E5F2"/></R> <!-- fromage / trouve -->
  <R id="E5R3" type="MOD-A"><modifieur ref="E5G2"/><adjectif ref="E5F6"/></R> <!-- trop / salé -->
  <R id="E5R4" type="ATB-SO" choice="c1"><attribut ref="E5F6"/><verbe ref="E5F2"/><s-o valeur="objet"/></R> <!-- salé / trouve -->
  <R id="E5R5" type="MOD-N" choice="c1"><modifieur ref="E5F6"/><nom ref="E5G1"/></R> <!-- salé / fromage -->
</Sentence>
<!-- Le train est parti juste avant l'orage. -->
<Sentence id="E6">
  <T id="E6T1" start="198" end="200">Le</T><T id="E6T2" start="201" end="206">train</T><T id="E6T3" start="207" end="210">est</T>
  <T id="E6T4" start="211" end="216">parti</T><T id="E6T5" start="217" end="222">juste</T><T id="E6T6" start="223" end="228">avant</T>
  <T id="E6T7" start="229" end="231">l'</T><T id="E6T8" start="231" end="236">orage</T><T id="E6T9" start="236" end="237">.</T>
  <G id="E6G1" type="GN"><W id="E6F1" tokens="E6T1"/><W id="E6F2" tokens="E6T2"/></G> <!-- Le train -->
  <G id="E6G2" type="NV"><W id="E6F3" tokens="E6T3"/></G> <!-- est -->
  <G id="E6G3" type="NV"><W id="E6F4" tokens="E6T4"/></G> <!-- parti -->
  <W id="E6F5" tokens="E6T5"/> <!-- juste -->
  <G id="E6G4" type="GP"><W id="E6F6" tokens="E6T6"/><W id="E6F7" tokens="E6T7"/><W id="E6F8" tokens="E6T8"/></G> <!-- avant l'orage -->
  <W id="E6F9" tokens="E6T9"/> <!-- . -->
  <G id="E6G5" type="GR" from="E6F5" to="E6F5" choice="c1" alternative="a"/> <!-- juste -->
  <G id="E6G6" type="GR" from="E6F5" to="E6F5" choice="c1" alternative="b"/> <!-- juste -->
  <G id="E6G7" type="GA" from="E6F5" to="E6F5" choice="c1" alternative="c"/> <!-- juste -->
  <R id="E6R1" type="SUJ-V"><sujet ref="E6G1"/><verbe ref="E6G2"/></R> <!-- train / est -->
  <R id="E6R2" type="AUX-V"><auxiliaire ref="E6G2"/><verbe ref="E6G3"/></R> <!-- est / parti -->
  <R id="E6R3" type="MOD-P" choice="c1" alternative="a"><modifieur ref="E6F5"/><preposition ref="E6F6"/></R> <!-- juste / avant -->
  <R id="E6R4" type="MOD-V" choice="c1" alternative="b"><modifieur ref="E6F5"/><verbe ref="E6G3"/></R> <!-- juste / parti -->
  <R id="E6R5" type="ATB-SO" choice="c1" alternative="c"><attribut ref="E6F5"/><verbe ref="E6G3"/><s-o valeur="sujet"/></R> <!-- juste / parti -->
  <R id="E6R6" type="CPL-V" choice="c2"><complement ref="E6G4"/><verbe ref="E6G3"/></R> <!-- orage / parti -->
  <R id="E6R7" type="MOD-N" choice="c2"><modifieur ref="E6G4"/><nom ref="E6G1"/></R> <!-- orage / train -->
</Sentence>
<!-- Ma voisine, une ancienne pharmacienne, cultive des pommes de terre. -->
<Sentence id="E7">
  <T id="E7T1" start="238" end="240">Ma</T><T id="E7T2" start="241" end="248">voisine</T><T id="E7T3" start="248" end="249">,</T>
  <T id="E7T4" start="250" end="253">une</T><T id="E7T5" start="254" end="262">ancienne</T><T id="E7T6" start="263" end="275">pharmacienne</T>
  <T id="E7T7" start="275" end="276">,</T><T id="E7T8" start="277" end="284">cultive</T><T id="E7T9" start="285" end="288">des</T>
  <T id="E7T10" start="289" end="295">pommes</T><T id="E7T11" start="296" end="298">de</T><T id="E7T12" start="299" end="304">terre</T>
  <T id="E7T13" start="304" end="305">.</T>
  <G id="E7G1" type="GN"><W id="E7F1" tokens="E7T1"/><W id="E7F2" tokens="E7T2"/></G> <!-- Ma voisine -->
  <W id="E7F3" tokens="E7T3"/> <!-- , -->
  <G id="E7G2" type="GN"><W id="E7F4" tokens="E7T4"/><W id="E7F5" tokens="E7T5"/><W id="E7F6" tokens="E7T6"/></G> <!-- une ancienne pharmacienne -->
  <W id="E7F7" tokens="E7T7"/> <!-- , -->
  <G id="E7G3" type="NV"><W id="E7F8" tokens="E7T8"/></G> <!-- cultive -->
  <W id="E7F9" tokens="E7T9"/> <!-- des -->
  <W id="E7F10" tokens="E7T10"/> <!-- pommes -->
  <W id="E7F11" tokens="E7T11"/> <!-- de -->
  <W id="E7F12" tokens="E7T12"/> <!-- terre -->
  <W id="E7F13" tokens="E7T13"/> <!-- . -->
  <G id="E7G4" type="GN" from="E7F9" to="E7F10" choice="c2" alternative="a"/> <!-- des pommes -->
  <G id="E7G5" type="GP" from="E7F11" to="E7F12" choice="c2" alternative="a"/> <!-- de terre -->
  <G id="E7G6" type="GN" from="E7F9" to="E7F12" choice="c2" alternative="b"/> <!-- des pommes de terre -->
  <G id="E7G7" type="GP" from="E7F9" to="E7F10" choice="c2" alternative="c"/> <!-- des pommes -->
  <G id="E7G8" type="GP" from="E7F11" to="E7F12" choice="c2" alternative="c"/> <!-- de terre -->
  <R id="E7R1" type="COD-V"><cod ref="E7F10"/><verbe ref="E7G3"/></R> <!-- pommes / cultive -->
  <R id="E7R2" type="MOD-N"><modifieur ref="E7F5"/><nom ref="E7F6"/></R> <!-- ancienne / pharmacienne -->
  <R id="E7R3" type="MOD-N"><modifieur ref="E7F12"/><nom ref="E7F10"/></R> <!-- terre / pommes -->
  <R id="E7R4" type="SUJ-V" choice="c1" alternative="a"><sujet ref="E7G1"/><verbe ref="E7G3"/></R> <!-- voisine / cultive -->
  <R id="E7R5" type="APPOS" choice="c1" alternative="a"><premier ref="E7G1"/><appose ref="E7G2"/></R> <!-- voisine / pharmacienne -->
  <R id="E7R6" type="SUJ-V" choice="c1" alternative="b"><sujet ref="E7G2"/><verbe ref="E7G3"/></R> <!-- pharmacienne / cultive -->
  <R id="E7R7" type="JUXT" choice="c1" alternative="b"><premier ref="E7G1"/><suivant ref="E7G2"/></R> <!-- voisine / pharmacienne -->
</Sentence>
<!-- Je crois que le boulanger ouvre très tôt. -->
<Sentence id="E8">
  <T id="E8T1" start="306" end="308">Je</T><T id="E8T2" start="309" end="314">crois</T><T id="E8T3" start="315" end="318">que</T>
  <T id="E8T4" start="319" end="321">le</T><T id="E8T5" start="322" end="331">boulanger</T><T id="E8T6" start="332" end="337">ouvre</T>
  <T id="E8T7" start="338" end="342">très</T><T id="E8T8" start="343" end="346">tôt</T><T id="E8T9" start="346" end="347">.</T>
  <G id="E8G1" type="NV"><W id="E8F1" tokens="E8T1"/><W id="E8F2" tokens="E8T2"/></G> <!-- Je crois -->
  <W id="E8F3" tokens="E8T3"/> <!-- que -->
  <G id="E8G2" type="GN"><W id="E8F4" tokens="E8T4"/><W id="E8F5" tokens="E8T5"/></G> <!-- le boulanger -->
  <G id="E8G3" type="NV"><W id="E8F6" tokens="E8T6"/></G> <!-- ouvre -->
  <G id="E8G4" type="GR"><W id="E8F7" tokens="E8T7"/></G> <!-- très -->
  <G id="E8G5" type="GR"><W id="E8F8" tokens="E8T8"/></G> <!-- tôt -->
  <W id="E8F9" tokens="E8T9"/> <!-- . -->
  <R id="E8R1" type="SUJ-V"><sujet ref="E8F1"/><verbe ref="E8F2"/></R> <!-- Je / crois -->
  <R id="E8R2" type="SUJ-V"><sujet ref="E8G2"/><verbe ref="E8G3"/></R> <!-- boulanger / ouvre -->
  <R id="E8R3" type="COD-V"><cod ref="E8G3"/><verbe ref="E8G1"/></R> <!-- ouvre / crois -->
  <R id="E8R4" type="COMP"><complementeur ref="E8F3"/><verbe ref="E8G3"/></R> <!-- que / ouvre -->
  <R id="E8R5" type="MOD-R"><modifieur ref="E8G4"/><adverbe ref="E8G5"/></R> <!-- très / tôt -->
  <R id="E8R6" type="MOD-V" choice="c1"><modifieur ref="E8G5"/><verbe ref="E8G3"/></R> <!-- tôt / ouvre -->
  <R id="E8R7" type="MOD-V" choice="c1"><modifieur ref="E8G5"/><verbe ref="E8G1"/></R> <!-- tôt / crois -->
</Sentence>
<!-- Le vent se lève, les pêcheurs rentrent au port. -->
<Sentence id="E9">
  <T id="E9T1" start="348" end="350">Le</T><T id="E9T2" start="351" end="355">vent</T><T id="E9T3" start="356" end="358">se</T>
  <T id="E9T4" start="359" end="363">lève</T><T id="E9T5" start="363" end="364">,</T><T id="E9T6" start="365" end="368">les</T>
  <T id="E9T7" start="369" end="377">pêcheurs</T><T id="E9T8" start="378" end="386">rentrent</T><T id="E9T9" start="387" end="389">au</T>
  <T id="E9T10" start="390" end="394">port</T><T id="E9T11" start="394" end="395">.</T>
  <G id="E9G1" type="GN"><W id="E9F1" tokens="E9T1"/><W id="E9F2" tokens="E9T2"/></G> <!-- Le vent -->
  <G id="E9G2" type="NV"><W id="E9F3" tokens="E9T3"/><W id="E9F4" tokens="E9T4"/></G> <!-- se lève -->
  <W id="E9F5" tokens="E9T5"/> <!-- , -->
  <G id="E9G3" type="GN"><W id="E9F6" tokens="E9T6"/><W id="E9F7" tokens="E9T7"/></G> <!-- les pêcheurs -->
  <G id="E9G4" type="NV"><W id="E9F8" tokens="E9T8"/></G> <!-- rentrent -->
  <G id="E9G5" type="GP"><W id="E9F9" tokens="E9T9"/><W id="E9F10" tokens="E9T10"/></G> <!-- au port -->
  <W id="E9F11" tokens="E9T11"/> <!-- . -->
  <R id="E9R1" type="SUJ-V"><sujet ref="E9G1"/><verbe ref="E9G2"/></R> <!-- vent / lève -->
  <R id="E9R2" type="SUJ-V"><sujet ref="E9G3"/><verbe ref="E9G4"/></R> <!-- pêcheurs / rentrent -->
  <R id="E9R3" type="JUXT" choice="c1" optional="true"><premier ref="E9G2"/><suivant ref="E9G4"/></R> <!-- lève / rentrent -->
  <R id="E9R4" type="COORD" choice="c1" optional="true"><coordonnant ref="E9F5"/><coord-g ref="E9G2"/><coord-d ref="E9G4"/></R> <!-- , / lève / rentrent -->
  <R id="E9R5" type="CPL-V" choice="c2"><complement ref="E9G5"/><verbe ref="E9G4"/></R> <!-- port / rentrent -->
  <R id="E9R6" type="CPL-V" choice="c2"><complement ref="E9G5"/><verbe ref="E9G2"/></R> <!-- port / lève -->
  <R id="E9R7" type="MOD-N" choice="c2"><modifieur ref="E9G5"/><nom ref="E9G3"/></R> <!-- port / pêcheurs -->
</Sentence>
<!-- Le directeur promet aux ouvriers de revenir demain. -->
<Sentence id="E10">
  <T id="E10T1" start="396" end="398">Le</T><T id="E10T2" start="399" end="408">directeur</T><T id="E10T3" start="409" end="415">promet</T>
  <T id="E10T4" start="416" end="419">aux</T><T id="E10T5" start="420" end="428">ouvriers</T><T id="E10T6" start="429" end="431">de</T>
  <T id="E10T7" start="432" end="439">revenir</T><T id="E10T8" start="440" end="446">demain</T><T id="E10T9" start="446" end="447">.</T>
  <G id="E10G1" type="GN"><W id="E10F1" tokens="E10T1"/><W id="E10F2" tokens="E10T2"/></G> <!-- Le directeur -->
  <G id="E10G2" type="NV"><W id="E10F3" tokens="E10T3"/></G> <!-- promet -->
  <G id="E10G3" type="GP"><W id="E10F4" tokens="E10T4"/><W id="E10F5" tokens="E10T5"/></G> <!-- aux ouvriers -->
  <G id="E10G4" type="PV"><W id="E10F6" tokens="E10T6"/><W id="E10F7" tokens="E10T7"/></G> <!-- de revenir -->
  <G id="E10G5" type="GR"><W id="E10F8" tokens="E10T8"/></G> <!-- demain -->
  <W id="E10F9" tokens="E10T9"/> <!-- . -->
  <R id="E10R1" type="SUJ-V"><sujet ref="E10G1"/><verbe ref="E10G2"/></R> <!-- directeur / promet -->
  <R id="E10R2" type="MOD-V" choice="c1"><modifieur ref="E10G5"/><verbe ref="E10G4"/></R> <!-- demain / revenir -->
  <R id="E10R3" type="MOD-V" choice="c1"><modifieur ref="E10G5"/><verbe ref="E10G2"/></R> <!-- demain / promet -->
  <R id="E10R4" type="COD-V" choice="c2"><cod ref="E10G4"/><verbe ref="E10G2"/></R> <!-- revenir / promet -->
  <R id="E10R5" type="CPL-V" choice="c2"><complement ref="E10G4"/><verbe ref="E10G2"/></R> <!-- revenir / promet -->
  <R id="E10R6" type="MOD-N" choice="c2"><modifieur ref="E10G4"/><nom ref="E10G3"/></R> <!-- revenir / ouvriers -->
  <R id="E10R7" type="SUJ-V" choice="c3" optional="true"><sujet ref="E10G1"/><verbe ref="E10G4"/></R> <!-- directeur / revenir -->
  <R id="E10R8" type="SUJ-V" choice="c3" optional="true"><sujet ref="E10G3"/><verbe ref="E10G4"/></R> <!-- ouvriers / revenir -->
  <R id="E10R9" type="CPL-V" choice="c4"><complement ref="E10G3"/><verbe ref="E10G2"/></R> <!-- ouvriers / promet -->
  <R id="E10R10" type="MOD-N" choice="c4"><modifieur ref="E10G3"/><nom ref="E10G1"/></R> <!-- ouvriers / directeur -->
</Sentence>
<!-- La fille du notaire qui habite à Nantes élève des abeilles. -->
<Sentence id="E11">
  <T id="E11T1" start="448" end="450">La</T><T id="E11T2" start="451" end="456">fille</T><T id="E11T3" start="457" end="459">du</T>
  <T id="E11T4" start="460" end="467">notaire</T><T id="E11T5" start="468" end="471">qui</T><T id="E11T6" start="472" end="478">habite</T>
  <T id="E11T7" start="479" end="480">à</T><T id="E11T8" start="481" end="487">Nantes</T><T id="E11T9" start="488" end="493">élève</T>
  <T id="E11T10" start="494" end="497">des</T><T id="E11T11" start="498" end="506">abeilles</T><T id="E11T12" start="506" end="507">.</T>
  <G id="E11G1" type="GN"><W id="E11F1" tokens="E11T1"/><W id="E11F2" tokens="E11T2"/></G> <!-- La fille -->
  <W id="E11F3" tokens="E11T3"/> <!-- du -->
  <W id="E11F4" tokens="E11T4"/> <!-- notaire -->
  <G id="E11G2" type="GN"><W id="E11F5" tokens="E11T5"/></G> <!-- qui -->
  <G id="E11G3" type="NV"><W id="E11F6" tokens="E11T6"/></G> <!-- habite -->
  <G id="E11G4" type="GP"><W id="E11F7" tokens="E11T7"/><W id="E11F8" tokens="E11T8"/></G> <!-- à Nantes -->
  <G id="E11G5" type="NV"><W id="E11F9" tokens="E11T9"/></G> <!-- élève -->
  <W id="E11F10" tokens="E11T10"/> <!-- des -->
  <W id="E11F11" tokens="E11T11"/> <!-- abeilles -->
  <W id="E11F12" tokens="E11T12"/> <!-- . -->
  <G id="E11G6" type="GP" from="E11F3" to="E11F4" choice="c4"/> <!-- du notaire -->
  <G id="E11G7" type="GN" from="E11F3" to="E11F4" choice="c4"/> <!-- du notaire -->
  <G id="E11G8" type="GN" from="E11F10" to="E11F11" choice="c5"/> <!-- des abeilles -->
  <G id="E11G9" type="GP" from="E11F10" to="E11F11" choice="c5"/> <!-- des abeilles -->
  <R id="E11R1" type="SUJ-V"><sujet ref="E11G2"/><verbe ref="E11G3"/></R> <!-- qui / habite -->
  <R id="E11R2" type="COD-V"><cod ref="E11F11"/><verbe ref="E11G5"/></R> <!-- abeilles / élève -->
  <R id="E11R3" type="MOD-N"><modifieur ref="E11F4"/><nom ref="E11G1"/></R> <!-- notaire / fille -->
  <R id="E11R4" type="MOD-N" choice="c1"><modifieur ref="E11G3"/><nom ref="E11G1"/></R> <!-- habite / fille -->
  <R id="E11R5" type="MOD-N" choice="c1"><modifieur ref="E11G3"/><nom ref="E11F4"/></R> <!-- habite / notaire -->
  <R id="E11R6" type="SUJ-V" choice="c2"><sujet ref="E11G1"/><verbe ref="E11G5"/></R> <!-- fille / élève -->
  <R id="E11R7" type="SUJ-V" choice="c2"><sujet ref="E11F4"/><verbe ref="E11G5"/></R> <!-- notaire / élève -->
  <R id="E11R8" type="SUJ-V" choice="c2"><sujet ref="E11G4"/><verbe ref="E11G5"/></R> <!-- Nantes / élève -->
  <R id="E11R9" type="CPL-V" choice="c3"><complement ref="E11G4"/><verbe ref="E11G3"/></R> <!-- Nantes / habite -->
  <R id="E11R10" type="MOD-N" choice="c3"><modifieur ref="E11G4"/><nom ref="E11G1"/></R> <!-- Nantes / fille -->
  <R id="E11R11" type="MOD-N" choice="c3"><modifieur ref="E11G4"/><nom ref="E11F4"/></R> <!-- Nantes / notaire -->
</Sentence>
<!-- Cette réponse me semble tout à fait raisonnable. -->
<Sentence id="E12">
  <T id="E12T1" start="508" end="513">Cette</T><T id="E12T2" start="514" end="521">réponse</T><T id="E12T3" start="522" end="524">me</T>
  <T id="E12T4" start="525" end="531">semble</T><T id="E12T5" start="532" end="536">tout</T><T id="E12T6" start="537" end="538">à</T>
  <T id="E12T7" start="539" end="543">fait</T><T id="E12T8" start="544" end="555">raisonnable</T><T id="E12T9" start="555" end="556">.</T>
  <G id="E12G1" type="GN"><W id="E12F1" tokens="E12T1"/><W id="E12F2" tokens="E12T2"/></G> <!-- Cette réponse -->
  <G id="E12G2" type="NV"><W id="E12F3" tokens="E12T3"/><W id="E12F4" tokens="E12T4"/></G> <!-- me semble -->
  <G id="E12G3" type="GR"><W id="E12F5" tokens="E12T5 E12T6 E12T7"/></G> <!-- tout à fait -->
  <W id="E12F6" tokens="E12T8"/> <!-- raisonnable -->
  <W id="E12F7" tokens="E12T9"/> <!-- . -->
  <G id="E12G4" type="GA" from="E12F6" to="E12F6" choice="c3"/> <!-- raisonnable -->
  <G id="E12G5" type="GN" from="E12F6" to="E12F6" choice="c3"/> <!-- raisonnable -->
  <R id="E12R1" type="SUJ-V"><sujet ref="E12G1"/><verbe ref="E12G2"/></R> <!-- réponse / semble -->
  <R id="E12R2" type="ATB-SO"><attribut ref="E12F6"/><verbe ref="E12G2"/><s-o valeur="sujet"/></R> <!-- raisonnable / semble -->
  <R id="E12R3" type="CPL-V" choice="c1"><complement ref="E12F3"/><verbe ref="E12F4"/></R> <!-- me / semble -->
  <R id="E12R4" type="COD-V" choice="c1"><cod ref="E12F3"/><verbe ref="E12F4"/></R> <!-- me / semble -->
  <R id="E12R5" type="MOD-A" choice="c2"><modifieur ref="E12G3"/><adjectif ref="E12F6"/></R> <!-- tout à fait / raisonnable -->
  <R id="E12R6" type="MOD-V" choice="c2"><modifieur ref="E12G3"/><verbe ref="E12G2"/></R> <!-- tout à fait / semble -->
</Sentence>
<!-- Les brebis ne sortent pas parce qu'il neige. -->
<Sentence id="E13">
  <T id="E13T1" start="557" end="560">Les</T><T id="E13T2" start="561" end="567">brebis</T><T id="E13T3" start="568" end="570">ne</T>
  <T id="E13T4" start="571" end="578">sortent</T><T id="E13T5" start="579" end="582">pas</T><T id="E13T6" start="583" end="588">parce</T>
  <T id="E13T7" start="589" end="592">qu'</T><T id="E13T8" start="592" end="594">il</T><T id="E13T9" start="595" end="600">neige</T>
  <T id="E13T10" start="600" end="601">.</T>
  <G id="E13G1" type="GN"><W id="E13F1" tokens="E13T1"/><W id="E13F2" tokens="E13T2"/></G> <!-- Les brebis -->
  <G id="E13G2" type="NV"><W id="E13F3" tokens="E13T3"/><W id="E13F4" tokens="E13T4"/></G> <!-- ne sortent -->
  <G id="E13G3" type="GR"><W id="E13F5" tokens="E13T5"/></G> <!-- pas -->
  <W id="E13F6" tokens="E13T6 E13T7"/> <!-- parce qu' -->
  <G id="E13G4" type="NV"><W id="E13F7" tokens="E13T8"/><W id="E13F8" tokens="E13T9"/></G> <!-- il neige -->
  <W id="E13F9" tokens="E13T10"/> <!-- . -->
  <R id="E13R1" type="SUJ-V"><sujet ref="E13G1"/><verbe ref="E13G2"/></R> <!-- brebis / sortent -->
  <R id="E13R2" type="SUJ-V"><sujet ref="E13F7"/><verbe ref="E13F8"/></R> <!-- il / neige -->
  <R id="E13R3" type="COMP"><complementeur ref="E13F6"/><verbe ref="E13G4"/></R> <!-- parce qu' / neige -->
  <R id="E13R4" type="MOD-V"><modifieur ref="E13G3"/><verbe ref="E13G2"/></R> <!-- pas / sortent -->
  <R id="E13R5" type="MOD-V" choice="c1" optional="true"><modifieur ref="E13G4"/><verbe ref="E13G2"/></R> <!-- neige / sortent -->
  <R id="E13R6" type="JUXT" choice="c1" optional="true"><premier ref="E13G2"/><suivant ref="E13G4"/></R> <!-- sortent / neige -->
</Sentence>
<!-- La jeune garde le cache. -->
<Sentence id="E14">
  <T id="E14T1" start="602" end="604">La</T><T id="E14T2" start="605" end="610">jeune</T><T id="E14T3" start="611" end="616">garde</T>
  <T id="E14T4" start="617" end="619">le</T><T id="E14T5" start="620" end="625">cache</T><T id="E14T6" start="625" end="626">.</T>
  <W id="E14F1" tokens="E14T1"/> <!-- La -->
  <W id="E14F2" tokens="E14T2"/> <!-- jeune -->
  <W id="E14F3" tokens="E14T3"/> <!-- garde -->
  <W id="E14F4" tokens="E14T4"/> <!-- le -->
  <W id="E14F5" tokens="E14T5"/> <!-- cache -->
  <W id="E14F6" tokens="E14T6"/> <!-- . -->
  <G id="E14G1" type="GN" from="E14F1" to="E14F2" choice="c1" alternative="a"/> <!-- La jeune -->
  <G id="E14G2" type="NV" from="E14F3" to="E14F3" choice="c1" alternative="a"/> <!-- garde -->
  <G id="E14G3" type="GN" from="E14F4" to="E14F5" choice="c1" alternative="a"/> <!-- le cache -->
  <G id="E14G4" type="GN" from="E14F1" to="E14F3" choice="c1" alternative="b"/> <!-- La jeune garde -->
  <G id="E14G5" type="NV" from="E14F4" to="E14F5" choice="c1" alternative="b"/> <!-- le cache -->
  <R id="E14R1" type="SUJ-V" choice="c1" alternative="a"><sujet ref="E14F2"/><verbe ref="E14F3"/></R> <!-- jeune / garde -->
  <R id="E14R2" type="COD-V" choice="c1" alternative="a"><cod ref="E14F5"/><verbe ref="E14F3"/></R> <!-- cache / garde -->
  <R id="E14R3" type="SUJ-V" choice="c1" alternative="b"><sujet ref="E14F3"/><verbe ref="E14F5"/></R> <!-- garde / cache -->
  <R id="E14R4" type="COD-V" choice="c1" alternative="b"><cod ref="E14F4"/><verbe ref="E14F5"/></R> <!-- le / cache -->
  <R id="E14R5" type="MOD-N" choice="c1" alternative="b"><modifieur ref="E14F2"/><nom ref="E14F3"/></R> <!-- jeune / garde -->
</Sentence>
<!-- Avez-vous rangé les dossiers sur l'étagère ? -->
<Sentence id="E15">
  <T id="E15T1" start="627" end="631">Avez</T><T id="E15T2" start="631" end="636">-vous</T><T id="E15T3" start="637" end="642">rangé</T>
  <T id="E15T4" start="643" end="646">les</T><T id="E15T5" start="647" end="655">dossiers</T><T id="E15T6" start="656" end="659">sur</T>
  <T id="E15T7" start="660" end="662">l'</T><T id="E15T8" start="662" end="669">étagère</T><T id="E15T9" start="670" end="671">?</T>
  <G id="E15G1" type="NV"><W id="E15F1" tokens="E15T1"/><W id="E15F2" tokens="E15T2"/></G> <!-- Avez-vous -->
  <G id="E15G2" type="NV"><W id="E15F3" tokens="E15T3"/></G> <!-- rangé -->
  <G id="E15G3" type="GN"><W id="E15F4" tokens="E15T4"/><W id="E15F5" tokens="E15T5"/></G> <!-- les dossiers -->
  <G id="E15G4" type="GP"><W id="E15F6" tokens="E15T6"/><W id="E15F7" tokens="E15T7"/><W id="E15F8" tokens="E15T8"/></G> <!-- sur l'étagère -->
  <W id="E15F9" tokens="E15T9"/> <!-- ? -->
  <R id="E15R1" type="SUJ-V"><sujet ref="E15F2"/><verbe ref="E15F1"/></R> <!-- -vous / Avez -->
  <R id="E15R2" type="AUX-V"><auxiliaire ref="E15G1"/><verbe ref="E15G2"/></R> <!-- Avez / rangé -->
  <R id="E15R3" type="COD-V"><cod ref="E15G3"/><verbe ref="E15G2"/></R> <!-- dossiers / rangé -->
  <R id="E15R4" type="CPL-V" choice="c1"><complement ref="E15G4"/><verbe ref="E15G2"/></R> <!-- étagère / rangé -->
  <R id="E15R5" type="MOD-N" choice="c1"><modifieur ref="E15G4"/><nom ref="E15G3"/></R> <!-- étagère / dossiers -->
</Sentence>
<!-- Le jardinier taille et arrose les rosiers. -->
<Sentence id="E16">
  <T id="E16T1" start="672" end="674">Le</T><T id="E16T2" start="675" end="684">jardinier</T><T id="E16T3" start="685" end="691">taille</T>
  <T id="E16T4" start="692" end="694">et</T><T id="E16T5" start="695" end="701">arrose</T><T id="E16T6" start="702" end="705">les</T>
  <T id="E16T7" start="706" end="713">rosiers</T><T id="E16T8" start="713" end="714">.</T>
  <G id="E16G1" type="GN"><W id="E16F1" tokens="E16T1"/><W id="E16F2" tokens="E16T2"/></G> <!-- Le jardinier -->
  <G id="E16G2" type="NV"><W id="E16F3" tokens="E16T3"/></G> <!-- taille -->
  <W id="E16F4" tokens="E16T4"/> <!-- et -->
  <G id="E16G3" type="NV"><W id="E16F5" tokens="E16T5"/></G> <!-- arrose -->
  <G id="E16G4" type="GN"><W id="E16F6" tokens="E16T6"/><W id="E16F7" tokens="E16T7"/></G> <!-- les rosiers -->
  <W id="E16F8" tokens="E16T8"/> <!-- . -->
  <R id="E16R1" type="SUJ-V"><sujet ref="E16G1"/><verbe ref="E16G2"/></R> <!-- jardinier / taille -->
  <R id="E16R2" type="COD-V"><cod ref="E16G4"/><verbe ref="E16G3"/></R> <!-- rosiers / arrose -->
  <R id="E16R3" type="COORD"><coordonnant ref="E16F4"/><coord-g ref="E16G2"/><coord-d ref="E16G3"/></R> <!-- et / taille / arrose -->
  <R id="E16R4" type="COD-V" optional="true"><cod ref="E16G4"/><verbe ref="E16G2"/></R> <!-- rosiers / taille -->
  <R id="E16R5" type="SUJ-V" choice="c1" optional="true"><sujet ref="E16G1"/><verbe ref="E16G3"/></R> <!-- jardinier / arrose -->
  <R id="E16R6" type="SUJ-V" choice="c1" optional="true"><sujet ref="E16G4"/><verbe ref="E16G3"/></R> <!-- rosiers / arrose -->
</Sentence>
<!-- Le musée expose des portraits de marins et de paysans. -->
<Sentence id="E17">
  <T id="E17T1" start="715" end="717">Le</T><T id="E17T2" start="718" end="723">musée</T><T id="E17T3" start="724" end="730">expose</T>
  <T id="E17T4" start="731" end="734">des</T><T id="E17T5" start="735" end="744">portraits</T><T id="E17T6" start="745" end="747">de</T>
  <T id="E17T7" start="748" end="754">marins</T><T id="E17T8" start="755" end="757">et</T><T id="E17T9" start="758" end="760">de</T>
  <T id="E17T10" start="761" end="768">paysans</T><T id="E17T11" start="768" end="769">.</T>
  <G id="E17G1" type="GN"><W id="E17F1" tokens="E17T1"/><W id="E17F2" tokens="E17T2"/></G> <!-- Le musée -->
  <G id="E17G2" type="NV"><W id="E17F3" tokens="E17T3"/></G> <!-- expose -->
  <W id="E17F4" tokens="E17T4"/> <!-- des -->
  <W id="E17F5" tokens="E17T5"/> <!-- portraits -->
  <G id="E17G3" type="GP"><W id="E17F6" tokens="E17T6"/><W id="E17F7" tokens="E17T7"/></G> <!-- de marins -->
  <W id="E17F8" tokens="E17T8"/> <!-- et -->
  <G id="E17G4" type="GP"><W id="E17F9" tokens="E17T9"/><W id="E17F10" tokens="E17T10"/></G> <!-- de paysans -->
  <W id="E17F11" tokens="E17T11"/> <!-- . -->
  <G id="E17G5" type="GN" from="E17F4" to="E17F5" choice="c2"/> <!-- des portraits -->
  <G id="E17G6" type="GP" from="E17F4" to="E17F5" choice="c2"/> <!-- des portraits -->
  <R id="E17R1" type="SUJ-V"><sujet ref="E17G1"/><verbe ref="E17G2"/></R> <!-- musée / expose -->
  <R id="E17R2" type="COD-V"><cod ref="E17F5"/><verbe ref="E17G2"/></R> <!-- portraits / expose -->
  <R id="E17R3" type="MOD-N" choice="c1" alternative="a"><modifieur ref="E17F8"/><nom ref="E17F5"/></R> <!-- et / portraits -->
  <R id="E17R4" type="COORD" choice="c1" alternative="a"><coordonnant ref="E17F8"/><coord-g ref="E17G3"/><coord-d ref="E17G4"/></R> <!-- et / marins / paysans -->
  <R id="E17R5" type="MOD-N" choice="c1" alternative="b"><modifieur ref="E17G3"/><nom ref="E17F5"/></R> <!-- marins / portraits -->
  <R id="E17R6" type="COORD" choice="c1" alternative="b"><coordonnant ref="E17F8"/><coord-g ref="E17F5"/><coord-d ref="E17G4"/></R> <!-- et / portraits / paysans -->
  <R id="E17R7" type="CPL-V" choice="c1" alternative="c"><complement ref="E17F8"/><verbe ref="E17G2"/></R> <!-- et / expose -->
  <R id="E17R8" type="COORD" choice="c1" alternative="c"><coordonnant ref="E17F8"/><coord-g ref="E17G3"/><coord-d ref="E17G4"/></R> <!-- et / marins / paysans -->
</Sentence>
<!-- Trois vignerons contents de leur récolte chantaient dans la grange. -->
<Sentence id="E18">
  <T id="E18T1" start="770" end="775">Trois</T><T id="E18T2" start="776" end="785">vignerons</T><T id="E18T3" start="786" end="794">contents</T>
  <T id="E18T4" start="795" end="797">de</T><T id="E18T5" start="798" end="802">leur</T><T id="E18T6" start="803" end="810">récolte</T>
  <T id="E18T7" start="811" end="821">chantaient</T><T id="E18T8" start="822" end="826">dans</T><T id="E18T9" start="827" end="829">la</T>
  <T id="E18T10" start="830" end="836">grange</T><T id="E18T11" start="836" end="837">.</T>
  <G id="E18G1" type="GN"><W id="E18F1" tokens="E18T1"/><W id="E18F2" tokens="E18T2"/></G> <!-- Trois vignerons -->
  <W id="E18F3" tokens="E18T3"/> <!-- contents -->
  <G id="E18G2" type="GP"><W id="E18F4" tokens="E18T4"/><W id="E18F5" tokens="E18T5"/><W id="E18F6" tokens="E18T6"/></G> <!-- de leur récolte -->
  <G id="E18G3" type="NV"><W id="E18F7" tokens="E18T7"/></G> <!-- chantaient -->
  <G id="E18G4" type="GP"><W id="E18F8" tokens="E18T8"/><W id="E18F9" tokens="E18T9"/><W id="E18F10" tokens="E18T10"/></G> <!-- dans la grange -->
  <W id="E18F11" tokens="E18T11"/> <!-- . -->
  <G id="E18G5" type="GA" from="E18F3" to="E18F3" choice="c3"/> <!-- contents -->
  <G id="E18G6" type="GN" from="E18F3" to="E18F3" choice="c3"/> <!-- contents -->
  <R id="E18R1" type="SUJ-V"><sujet ref="E18G1"/><verbe ref="E18G3"/></R> <!-- vignerons / chantaient -->
  <R id="E18R2" type="MOD-N"><modifieur ref="E18F1"/><nom ref="E18F2"/></R> <!-- Trois / vignerons -->
  <R id="E18R3" type="MOD-N"><modifieur ref="E18F3"/><nom ref="E18G1"/></R> <!-- contents / vignerons -->
  <R id="E18R4" type="MOD-A" choice="c1"><modifieur ref="E18G2"/><adjectif ref="E18F3"/></R> <!-- récolte / contents -->
  <R id="E18R5" type="MOD-N" choice="c1"><modifieur ref="E18G2"/><nom ref="E18G1"/></R> <!-- récolte / vignerons -->
  <R id="E18R6" type="CPL-V" choice="c1"><complement ref="E18G2"/><verbe ref="E18G3"/></R> <!-- récolte / chantaient -->
  <R id="E18R7" type="CPL-V" choice="c2"><complement ref="E18G4"/><verbe ref="E18G3"/></R> <!-- grange / chantaient -->
  <R id="E18R8" type="MOD-N" choice="c2"><modifieur ref="E18G4"/><nom ref="E18G1"/></R> <!-- grange / vignerons -->
  <R id="E18R9" type="MOD-N" choice="c2"><modifieur ref="E18G4"/><nom ref="E18G2"/></R> <!-- grange / récolte -->
</Sentence>
<!-- Quand la cloche sonne, les élèves quittent la cour en silence. -->
<Sentence id="E19">
  <T id="E19T1" start="838" end="843">Quand</T><T id="E19T2" start="844" end="846">la</T><T id="E19T3" start="847" end="853">cloche</T>
  <T id="E19T4" start="854" end="859">sonne</T><T id="E19T5" start="859" end="860">,</T><T id="E19T6" start="861" end="864">les</T>
  <T id="E19T7" start="865" end="871">élèves</T><T id="E19T8" start="872" end="880">quittent</T><T id="E19T9" start="881" end="883">la</T>
  <T id="E19T10" start="884" end="888">cour</T><T id="E19T11" start="889" end="891">en</T><T id="E19T12" start="892" end="899">silence</T>
  <T id="E19T13" start="899" end="900">.</T>
  <W id="E19F1" tokens="E19T1"/> <!-- Quand -->
  <G id="E19G1" type="GN"><W id="E19F2" tokens="E19T2"/><W id="E19F3" tokens="E19T3"/></G> <!-- la cloche -->
  <G id="E19G2" type="NV"><W id="E19F4" tokens="E19T4"/></G> <!-- sonne -->
  <W id="E19F5" tokens="E19T5"/> <!-- , -->
  <G id="E19G3" type="GN"><W id="E19F6" tokens="E19T6"/><W id="E19F7" tokens="E19T7"/></G> <!-- les élèves -->
  <G id="E19G4" type="NV"><W id="E19F8" tokens="E19T8"/></G> <!-- quittent -->
  <G id="E19G5" type="GN"><W id="E19F9" tokens="E19T9"/><W id="E19F10" tokens="E19T10"/></G> <!-- la cour -->
  <G id="E19G6" type="GP"><W id="E19F11" tokens="E19T11"/><W id="E19F12" tokens="E19T12"/></G> <!-- en silence -->
  <W id="E19F13" tokens="E19T13"/> <!-- . -->
  <R id="E19R1" type="SUJ-V"><sujet ref="E19G1"/><verbe ref="E19G2"/></R> <!-- cloche / sonne -->
  <R id="E19R2" type="SUJ-V"><sujet ref="E19G3"/><verbe ref="E19G4"/></R> <!-- élèves / quittent -->
  <R id="E19R3" type="COD-V"><cod ref="E19G5"/><verbe ref="E19G4"/></R> <!-- cour / quittent -->
  <R id="E19R4" type="COMP"><complementeur ref="E19F1"/><verbe ref="E19G2"/></R> <!-- Quand / sonne -->
  <R id="E19R5" type="MOD-V"><modifieur ref="E19G2"/><verbe ref="E19G4"/></R> <!-- sonne / quittent -->
  <R id="E19R6" type="CPL-V" choice="c1"><complement ref="E19G6"/><verbe ref="E19G4"/></R> <!-- silence / quittent -->
  <R id="E19R7" type="MOD-N" choice="c1"><modifieur ref="E19G6"/><nom ref="E19G5"/></R> <!-- silence / cour -->
</Sentence>
<!-- Le pont a été réparé par une entreprise de la région. -->
<Sentence id="E20">
  <T id="E20T1" start="901" end="903">Le</T><T id="E20T2" start="904" end="908">pont</T><T id="E20T3" start="909" end="910">a</T>
  <T id="E20T4" start="911" end="914">été</T><T id="E20T5" start="915" end="921">réparé</T><T id="E20T6" start="922" end="925">par</T>
  <T id="E20T7" start="926" end="929">une</T><T id="E20T8" start="930" end="940">entreprise</T><T id="E20T9" start="941" end="943">de</T>
  <T id="E20T10" start="944" end="946">la</T><T id="E20T11" start="947" end="953">région</T><T id="E20T12" start="953" end="954">.</T>
  <G id="E20G1" type="GN"><W id="E20F1" tokens="E20T1"/><W id="E20F2" tokens="E20T2"/></G> <!-- Le pont -->
  <G id="E20G2" type="NV"><W id="E20F3" tokens="E20T3"/></G> <!-- a -->
  <G id="E20G3" type="NV"><W id="E20F4" tokens="E20T4"/></G> <!-- été -->
  <G id="E20G4" type="NV"><W id="E20F5" tokens="E20T5"/></G> <!-- réparé -->
  <G id="E20G5" type="GP"><W id="E20F6" tokens="E20T6"/><W id="E20F7" tokens="E20T7"/><W id="E20F8" tokens="E20T8"/></G> <!-- par une entreprise -->
  <G id="E20G6" type="GP"><W id="E20F9" tokens="E20T9"/><W id="E20F10" tokens="E20T10"/><W id="E20F11" tokens="E20T11"/></G> <!-- de la région -->
  <W id="E20F12" tokens="E20T12"/> <!-- . -->
  <R id="E20R1" type="SUJ-V"><sujet ref="E20G1"/><verbe ref="E20G2"/></R> <!-- pont / a -->
  <R id="E20R2" type="AUX-V"><auxiliaire ref="E20G2"/><verbe ref="E20G3"/></R> <!-- a / été -->
  <R id="E20R3" type="AUX-V"><auxiliaire ref="E20G3"/><verbe ref="E20G4"/></R> <!-- été / réparé -->
  <R id="E20R4" type="CPL-V" choice="c1"><complement ref="E20G5"/><verbe ref="E20G4"/></R> <!-- entreprise / réparé -->
  <R id="E20R5" type="MOD-N" choice="c1"><modifieur ref="E20G5"/><nom ref="E20G1"/></R> <!-- entreprise / pont -->
  <R id="E20R6" type="MOD-N" choice="c2"><modifieur ref="E20G6"/><nom ref="E20G5"/></R> <!-- région / entreprise -->
  <R id="E20R7" type="MOD-N" choice="c2"><modifieur ref="E20G6"/><nom ref="E20G1"/></R> <!-- région / pont -->
  <R id="E20R8" type="CPL-V" choice="c2"><complement ref="E20G6"/><verbe ref="E20G4"/></R> <!-- région / réparé -->
</Sentence>
<!-- Le capitaine rapporte des épices des îles. -->
<Sentence id="E21">
  <T id="E21T1" start="955" end="957">Le</T><T id="E21T2" start="958" end="967">capitaine</T><T id="E21T3" start="968" end="976">rapporte</T>
  <T id="E21T4" start="977" end="980">des</T><T id="E21T5" start="981" end="987">épices</T><T id="E21T6" start="988" end="991">des</T>
  <T id="E21T7" start="992" end="996">îles</T><T id="E21T8" start="996" end="997">.</T>
  <G id="E21G1" type="GN"><W id="E21F1" tokens="E21T1"/><W id="E21F2" tokens="E21T2"/></G> <!-- Le capitaine -->
  <G id="E21G2" type="NV"><W id="E21F3" tokens="E21T3"/></G> <!-- rapporte -->
  <W id="E21F4" tokens="E21T4"/> <!-- des -->
  <W id="E21F5" tokens="E21T5"/> <!-- épices -->
  <W id="E21F6" tokens="E21T6"/> <!-- des -->
  <W id="E21F7" tokens="E21T7"/> <!-- îles -->
  <W id="E21F8" tokens="E21T8"/> <!-- . -->
  <G id="E21G3" type="GN" from="E21F4" to="E21F5" choice="c2"/> <!-- des épices -->
  <G id="E21G4" type="GP" from="E21F4" to="E21F5" choice="c2"/> <!-- des épices -->
  <G id="E21G5" type="GP" from="E21F6" to="E21F7" choice="c3"/> <!-- des îles -->
  <G id="E21G6" type="GN" from="E21F6" to="E21F7" choice="c3"/> <!-- des îles -->
  <R id="E21R1" type="SUJ-V"><sujet ref="E21G1"/><verbe ref="E21G2"/></R> <!-- capitaine / rapporte -->
  <R id="E21R2" type="COD-V"><cod ref="E21F5"/><verbe ref="E21G2"/></R> <!-- épices / rapporte -->
  <R id="E21R3" type="CPL-V" choice="c1"><complement ref="E21F7"/><verbe ref="E21G2"/></R> <!-- îles / rapporte -->
  <R id="E21R4" type="MOD-N" choice="c1"><modifieur ref="E21F7"/><nom ref="E21F5"/></R> <!-- îles / épices -->
</Sentence>
<!-- Mais personne n'ose réveiller le chien. -->
<Sentence id="E22">
  <T id="E22T1" start="998" end="1002">Mais</T><T id="E22T2" start="1003" end="1011">personne</T><T id="E22T3" start="1012" end="1014">n'</T>
  <T id="E22T4" start="1014" end="1017">ose</T><T id="E22T5" start="1018" end="1027">réveiller</T><T id="E22T6" start="1028" end="1030">le</T>
  <T id="E22T7" start="1031" end="1036">chien</T><T id="E22T8" start="1036" end="1037">.</T>
  <W id="E22F1" tokens="E22T1"/> <!-- Mais -->
  <G id="E22G1" type="GN"><W id="E22F2" tokens="E22T2"/></G> <!-- personne -->
  <G id="E22G2" type="NV"><W id="E22F3" tokens="E22T3"/><W id="E22F4" tokens="E22T4"/></G> <!-- n'ose -->
  <G id="E22G3" type="NV"><W id="E22F5" tokens="E22T5"/></G> <!-- réveiller -->
  <G id="E22G4" type="GN"><W id="E22F6" tokens="E22T6"/><W id="E22F7" tokens="E22T7"/></G> <!-- le chien -->
  <W id="E22F8" tokens="E22T8"/> <!-- . -->
  <R id="E22R1" type="SUJ-V"><sujet ref="E22G1"/><verbe ref="E22G2"/></R> <!-- personne / ose -->
  <R id="E22R2" type="COD-V"><cod ref="E22G3"/><verbe ref="E22G2"/></R> <!-- réveiller / ose -->
  <R id="E22R3" type="COD-V"><cod ref="E22G4"/><verbe ref="E22G3"/></R> <!-- chien / réveiller -->
  <R id="E22R4" type="SUJ-V" optional="true"><sujet ref="E22G1"/><verbe ref="E22G3"/></R> <!-- personne / réveiller -->
  <R id="E22R5" type="COORD" optional="true"><coordonnant ref="E22F1"/><coord-g/><coord-d ref="E22G2"/></R> <!-- Mais / (none) / ose -->
</Sentence>
<!-- La lettre que tu as écrite hier reste introuvable. -->
<Sentence id="E23">
  <T id="E23T1" start="1038" end="1040">La</T><T id="E23T2" start="1041" end="1047">lettre</T><T id="E23T3" start="1048" end="1051">que</T>
  <T id="E23T4" start="1052" end="1054">tu</T><T id="E23T5" start="1055" end="1057">as</T><T id="E23T6" start="1058" end="1064">écrite</T>
  <T id="E23T7" start="1065" end="1069">hier</T><T id="E23T8" start="1070" end="1075">reste</T><T id="E23T9" start="1076" end="1087">introuvable</T>
  <T id="E23T10" start="1087" end="1088">.</T>
  <G id="E23G1" type="GN"><W id="E23F1" tokens="E23T1"/><W id="E23F2" tokens="E23T2"/></G> <!-- La lettre -->
  <W id="E23F3" tokens="E23T3"/> <!-- que -->
  <G id="E23G2" type="NV"><W id="E23F4" tokens="E23T4"/><W id="E23F5" tokens="E23T5"/></G> <!-- tu as -->
  <G id="E23G3" type="NV"><W id="E23F6" tokens="E23T6"/></G> <!-- écrite -->
  <G id="E23G4" type="GR"><W id="E23F7" tokens="E23T7"/></G> <!-- hier -->
  <G id="E23G5" type="NV"><W id="E23F8" tokens="E23T8"/></G> <!-- reste -->
  <W id="E23F9" tokens="E23T9"/> <!-- introuvable -->
  <W id="E23F10" tokens="E23T10"/> <!-- . -->
  <G id="E23G6" type="GN" from="E23F3" to="E23F3" choice="c2" alternative="a"/> <!-- que -->
  <G id="E23G7" type="GA" from="E23F9" to="E23F9" choice="c3"/> <!-- introuvable -->
  <G id="E23G8" type="GN" from="E23F9" to="E23F9" choice="c3"/> <!-- introuvable -->
  <R id="E23R1" type="SUJ-V"><sujet ref="E23G1"/><verbe ref="E23G5"/></R> <!-- lettre / reste -->
  <R id="E23R2" type="SUJ-V"><sujet ref="E23F4"/><verbe ref="E23F5"/></R> <!-- tu / as -->
  <R id="E23R3" type="AUX-V"><auxiliaire ref="E23G2"/><verbe ref="E23G3"/></R> <!-- as / écrite -->
  <R id="E23R4" type="ATB-SO"><attribut ref="E23F9"/><verbe ref="E23G5"/><s-o valeur="sujet"/></R> <!-- introuvable / reste -->
  <R id="E23R5" type="MOD-N"><modifieur ref="E23G3"/><nom ref="E23G1"/></R> <!-- écrite / lettre -->
  <R id="E23R6" type="MOD-V" choice="c1"><modifieur ref="E23G4"/><verbe ref="E23G3"/></R> <!-- hier / écrite -->
  <R id="E23R7" type="MOD-V" choice="c1"><modifieur ref="E23G4"/><verbe ref="E23G5"/></R> <!-- hier / reste -->
  <R id="E23R8" type="COD-V" choice="c2" alternative="a"><cod ref="E23F3"/><verbe ref="E23G3"/></R> <!-- que / écrite -->
  <R id="E23R9" type="COMP" choice="c2" alternative="b"><complementeur ref="E23F3"/><verbe ref="E23G3"/></R> <!-- que / écrite -->
</Sentence>
<!-- Il peint le dimanche près de la gare. -->
<Sentence id="E24">
  <T id="E24T1" start="1089" end="1091">Il</T><T id="E24T2" start="1092" end="1097">peint</T><T id="E24T3" start="1098" end="1100">le</T>
  <T id="E24T4" start="1101" end="1109">dimanche</T><T id="E24T5" start="1110" end="1114">près</T><T id="E24T6" start="1115" end="1117">de</T>
  <T id="E24T7" start="1118" end="1120">la</T><T id="E24T8" start="1121" end="1125">gare</T><T id="E24T9" start="1125" end="1126">.</T>
  <G id="E24G1" type="NV"><W id="E24F1" tokens="E24T1"/><W id="E24F2" tokens="E24T2"/></G> <!-- Il peint -->
  <G id="E24G2" type="GN"><W id="E24F3" tokens="E24T3"/><W id="E24F4" tokens="E24T4"/></G> <!-- le dimanche -->
  <G id="E24G3" type="GP"><W id="E24F5" tokens="E24T5 E24T6"/><W id="E24F6" tokens="E24T7"/><W id="E24F7" tokens="E24T8"/></G> <!-- près de la gare -->
  <W id="E24F8" tokens="E24T9"/> <!-- . -->
  <R id="E24R1" type="SUJ-V"><sujet ref="E24F1"/><verbe ref="E24F2"/></R> <!-- Il / peint -->
  <R id="E24R2" type="MOD-V" choice="c1"><modifieur ref="E24G2"/><verbe ref="E24G1"/></R> <!-- dimanche / peint -->
  <R id="E24R3" type="COD-V" choice="c1"><cod ref="E24G2"/><verbe ref="E24G1"/></R> <!-- dimanche / peint -->
  <R id="E24R4" type="CPL-V" choice="c2"><complement ref="E24G3"/><verbe ref="E24G1"/></R> <!-- gare / peint -->
  <R id="E24R5" type="MOD-N" choice="c2"><modifieur ref="E24G3"/><nom ref="E24G2"/></R> <!-- gare / dimanche -->
</Sentence>
<!-- Claire apporte du pain, des olives et un melon bien mûr. -->
<Sentence id="E25">
  <T id="E25T1" start="1127" end="1133">Claire</T><T id="E25T2" start="1134" end="1141">apporte</T><T id="E25T3" start="1142" end="1144">du</T>
  <T id="E25T4" start="1145" end="1149">pain</T><T id="E25T5" start="1149" end="1150">,</T><T id="E25T6" start="1151" end="1154">des</T>
  <T id="E25T7" start="1155" end="1161">olives</T><T id="E25T8" start="1162" end="1164">et</T><T id="E25T9" start="1165" end="1167">un</T>
  <T id="E25T10" start="1168" end="1173">melon</T><T id="E25T11" start="1174" end="1178">bien</T><T id="E25T12" start="1179" end="1182">mûr</T>
  <T id="E25T13" start="1182" end="1183">.</T>
  <G id="E25G1" type="GN"><W id="E25F1" tokens="E25T1"/></G> <!-- Claire -->
  <G id="E25G2" type="NV"><W id="E25F2" tokens="E25T2"/></G> <!-- apporte -->
  <W id="E25F3" tokens="E25T3"/> <!-- du -->
  <W id="E25F4" tokens="E25T4"/> <!-- pain -->
  <W id="E25F5" tokens="E25T5"/> <!-- , -->
  <W id="E25F6" tokens="E25T6"/> <!-- des -->
  <W id="E25F7" tokens="E25T7"/> <!-- olives -->
  <W id="E25F8" tokens="E25T8"/> <!-- et -->
  <G id="E25G3" type="GN"><W id="E25F9" tokens="E25T9"/><W id="E25F10" tokens="E25T10"/></G> <!-- un melon -->
  <G id="E25G4" type="GR"><W id="E25F11" tokens="E25T11"/></G> <!-- bien -->
  <W id="E25F12" tokens="E25T12"/> <!-- mûr -->
  <W id="E25F13" tokens="E25T13"/> <!-- . -->
  <G id="E25G5" type="GN" from="E25F3" to="E25F4" choice="c3"/> <!-- du pain -->
  <G id="E25G6" type="GP" from="E25F3" to="E25F4" choice="c3"/> <!-- du pain -->
  <G id="E25G7" type="GN" from="E25F6" to="E25F7" choice="c4"/> <!-- des olives -->
  <G id="E25G8" type="GP" from="E25F6" to="E25F7" choice="c4"/> <!-- des olives -->
  <G id="E25G9" type="GA" from="E25F12" to="E25F12" choice="c5"/> <!-- mûr -->
  <G id="E25G10" type="GN" from="E25F12" to="E25F12" choice="c5"/> <!-- mûr -->
  <R id="E25R1" type="SUJ-V"><sujet ref="E25G1"/><verbe ref="E25G2"/></R> <!-- Claire / apporte -->
  <R id="E25R2" type="COD-V"><cod ref="E25F8"/><verbe ref="E25G2"/></R> <!-- et / apporte -->
  <R id="E25R3" type="MOD-A"><modifieur ref="E25G4"/><adjectif ref="E25F12"/></R> <!-- bien / mûr -->
  <R id="E25R4" type="COORD"><coordonnant ref="E25F8"/><coord-g ref="E25F7"/><coord-d ref="E25G3"/></R> <!-- et / olives / melon -->
  <R id="E25R5" type="COORD" choice="c1" optional="true"><coordonnant ref="E25F5"/><coord-g ref="E25F4"/><coord-d ref="E25F7"/></R> <!-- , / pain / olives -->
  <R id="E25R6" type="APPOS" choice="c1" optional="true"><premier ref="E25F4"/><appose ref="E25F7"/></R> <!-- pain / olives -->
  <R id="E25R7" type="MOD-N" choice="c2"><modifieur ref="E25F12"/><nom ref="E25G3"/></R> <!-- mûr / melon -->
  <R id="E25R8" type="MOD-N" choice="c2"><modifieur ref="E25F12"/><nom ref="E25F8"/></R> <!-- mûr / et -->
  <R id="E25R9" type="ATB-SO" choice="c2"><attribut ref="E25F12"/><verbe ref="E25G2"/><s-o valeur="objet"/></R> <!-- mûr / apporte -->
</Sentence>
<!-- Le témoin a déclaré qu'il avait vu le voleur lundi. -->
<Sentence id="E26">
  <T id="E26T1" start="1184" end="1186">Le</T><T id="E26T2" start="1187" end="1193">témoin</T><T id="E26T3" start="1194" end="1195">a</T>
  <T id="E26T4" start="1196" end="1203">déclaré</T><T id="E26T5" start="1204" end="1207">qu'</T><T id="E26T6" start="1207" end="1209">il</T>
  <T id="E26T7" start="1210" end="1215">avait</T><T id="E26T8" start="1216" end="1218">vu</T><T id="E26T9" start="1219" end="1221">le</T>
  <T id="E26T10" start="1222" end="1228">voleur</T><T id="E26T11" start="1229" end="1234">lundi</T><T id="E26T12" start="1234" end="1235">.</T>
  <G id="E26G1" type="GN"><W id="E26F1" tokens="E26T1"/><W id="E26F2" tokens="E26T2"/></G> <!-- Le témoin -->
  <G id="E26G2" type="NV"><W id="E26F3" tokens="E26T3"/></G> <!-- a -->
  <G id="E26G3" type="NV"><W id="E26F4" tokens="E26T4"/></G> <!-- déclaré -->
  <W id="E26F5" tokens="E26T5"/> <!-- qu' -->
  <G id="E26G4" type="NV"><W id="E26F6" tokens="E26T6"/><W id="E26F7" tokens="E26T7"/></G> <!-- il avait -->
  <G id="E26G5" type="NV"><W id="E26F8" tokens="E26T8"/></G> <!-- vu -->
  <W id="E26F9" tokens="E26T9"/> <!-- le -->
  <W id="E26F10" tokens="E26T10"/> <!-- voleur -->
  <W id="E26F11" tokens="E26T11"/> <!-- lundi -->
  <W id="E26F12" tokens="E26T12"/> <!-- . -->
  <G id="E26G6" type="GN" from="E26F9" to="E26F10" choice="c2" alternative="a"/> <!-- le voleur -->
  <G id="E26G7" type="GN" from="E26F11" to="E26F11" choice="c2" alternative="a"/> <!-- lundi -->
  <G id="E26G8" type="GN" from="E26F9" to="E26F11" choice="c2" alternative="b"/> <!-- le voleur lundi -->
  <R id="E26R1" type="SUJ-V"><sujet ref="E26G1"/><verbe ref="E26G2"/></R> <!-- témoin / a -->
  <R id="E26R2" type="SUJ-V"><sujet ref="E26F6"/><verbe ref="E26F7"/></R> <!-- il / avait -->
  <R id="E26R3" type="AUX-V"><auxiliaire ref="E26G2"/><verbe ref="E26G3"/></R> <!-- a / déclaré -->
  <R id="E26R4" type="AUX-V"><auxiliaire ref="E26G4"/><verbe ref="E26G5"/></R> <!-- avait / vu -->
  <R id="E26R5" type="COD-V"><cod ref="E26G5"/><verbe ref="E26G3"/></R> <!-- vu / déclaré -->
  <R id="E26R6" type="COD-V"><cod ref="E26F10"/><verbe ref="E26G5"/></R> <!-- voleur / vu -->
  <R id="E26R7" type="COMP"><complementeur ref="E26F5"/><verbe ref="E26G5"/></R> <!-- qu' / vu -->
  <R id="E26R8" type="MOD-V" choice="c1"><modifieur ref="E26F11"/><verbe ref="E26G5"/></R> <!-- lundi / vu -->
  <R id="E26R9" type="MOD-V" choice="c1"><modifieur ref="E26F11"/><verbe ref="E26G3"/></R> <!-- lundi / déclaré -->
</Sentence>
<!-- Les habitants ont élu Nadia présidente du comité. -->
<Sentence id="E27">
  <T id="E27T1" start="1236" end="1239">Les</T><T id="E27T2" start="1240" end="1249">habitants</T><T id="E27T3" start="1250" end="1253">ont</T>
  <T id="E27T4" start="1254" end="1257">élu</T><T id="E27T5" start="1258" end="1263">Nadia</T><T id="E27T6" start="1264" end="1274">présidente</T>
  <T id="E27T7" start="1275" end="1277">du</T><T id="E27T8" start="1278" end="1284">comité</T><T id="E27T9" start="1284" end="1285">.</T>
  <G id="E27G1" type="GN"><W id="E27F1" tokens="E27T1"/><W id="E27F2" tokens="E27T2"/></G> <!-- Les habitants -->
  <G id="E27G2" type="NV"><W id="E27F3" tokens="E27T3"/></G> <!-- ont -->
  <G id="E27G3" type="NV"><W id="E27F4" tokens="E27T4"/></G> <!-- élu -->
  <W id="E27F5" tokens="E27T5"/> <!-- Nadia -->
  <W id="E27F6" tokens="E27T6"/> <!-- présidente -->
  <W id="E27F7" tokens="E27T7"/> <!-- du -->
  <W id="E27F8" tokens="E27T8"/> <!-- comité -->
  <W id="E27F9" tokens="E27T9"/> <!-- . -->
  <G id="E27G4" type="GN" from="E27F5" to="E27F5" choice="c2" alternative="a"/> <!-- Nadia -->
  <G id="E27G5" type="GN" from="E27F6" to="E27F6" choice="c2" alternative="a"/> <!-- présidente -->
  <G id="E27G6" type="GN" from="E27F5" to="E27F6" choice="c2" alternative="b"/> <!-- Nadia présidente -->
  <G id="E27G7" type="GN" from="E27F5" to="E27F5" choice="c2" alternative="c"/> <!-- Nadia -->
  <G id="E27G8" type="GA" from="E27F6" to="E27F6" choice="c2" alternative="c"/> <!-- présidente -->
  <G id="E27G9" type="GP" from="E27F7" to="E27F8" choice="c4"/> <!-- du comité -->
  <G id="E27G10" type="GN" from="E27F7" to="E27F8" choice="c4"/> <!-- du comité -->
  <R id="E27R1" type="SUJ-V"><sujet ref="E27G1"/><verbe ref="E27G2"/></R> <!-- habitants / ont -->
  <R id="E27R2" type="AUX-V"><auxiliaire ref="E27G2"/><verbe ref="E27G3"/></R> <!-- ont / élu -->
  <R id="E27R3" type="COD-V"><cod ref="E27F5"/><verbe ref="E27G3"/></R> <!-- Nadia / élu -->
  <R id="E27R4" type="ATB-SO" choice="c1" optional="true"><attribut ref="E27F6"/><verbe ref="E27G3"/><s-o valeur="objet"/></R> <!-- présidente / élu -->
  <R id="E27R5" type="APPOS" choice="c1" optional="true"><premier ref="E27F5"/><appose ref="E27F6"/></R> <!-- Nadia / présidente -->
  <R id="E27R6" type="MOD-N" choice="c3"><modifieur ref="E27F8"/><nom ref="E27F6"/></R> <!-- comité / présidente -->
  <R id="E27R7" type="MOD-N" choice="c3"><modifieur ref="E27F8"/><nom ref="E27G1"/></R> <!-- comité / habitants -->
  <R id="E27R8" type="CPL-V" choice="c3"><complement ref="E27F8"/><verbe ref="E27G3"/></R> <!-- comité / élu -->
</Sentence>
<!-- Une échelle posée contre le mur gêne le passage des vélos. -->
<Sentence id="E28">
  <T id="E28T1" start="1286" end="1289">Une</T><T id="E28T2" start="1290" end="1297">échelle</T><T id="E28T3" start="1298" end="1303">posée</T>
  <T id="E28T4" start="1304" end="1310">contre</T><T id="E28T5" start="1311" end="1313">le</T><T id="E28T6" start="1314" end="1317">mur</T>
  <T id="E28T7" start="1318" end="1322">gêne</T><T id="E28T8" start="1323" end="1325">le</T><T id="E28T9" start="1326" end="1333">passage</T>
  <T id="E28T10" start="1334" end="1337">des</T><T id="E28T11" start="1338" end="1343">vélos</T><T id="E28T12" start="1343" end="1344">.</T>
  <G id="E28G1" type="GN"><W id="E28F1" tokens="E28T1"/><W id="E28F2" tokens="E28T2"/></G> <!-- Une échelle -->
  <W id="E28F3" tokens="E28T3"/> <!-- posée -->
  <G id="E28G2" type="GP"><W id="E28F4" tokens="E28T4"/><W id="E28F5" tokens="E28T5"/><W id="E28F6" tokens="E28T6"/></G> <!-- contre le mur -->
  <G id="E28G3" type="NV"><W id="E28F7" tokens="E28T7"/></G> <!-- gêne -->
  <G id="E28G4" type="GN"><W id="E28F8" tokens="E28T8"/><W id="E28F9" tokens="E28T9"/></G> <!-- le passage -->
  <W id="E28F10" tokens="E28T10"/> <!-- des -->
  <W id="E28F11" tokens="E28T11"/> <!-- vélos -->
  <W id="E28F12" tokens="E28T12"/> <!-- . -->
  <G id="E28G5" type="NV" from="E28F3" to="E28F3" choice="c1"/> <!-- posée -->
  <G id="E28G6" type="GA" from="E28F3" to="E28F3" choice="c1"/> <!-- posée -->
  <G id="E28G7" type="GP" from="E28F10" to="E28F11" choice="c5"/> <!-- des vélos -->
  <G id="E28G8" type="GN" from="E28F10" to="E28F11" choice="c5"/> <!-- des vélos -->
  <R id="E28R1" type="COD-V"><cod ref="E28G4"/><verbe ref="E28G3"/></R> <!-- passage / gêne -->
  <R id="E28R2" type="MOD-N"><modifieur ref="E28F3"/><nom ref="E28G1"/></R> <!-- posée / échelle -->
  <R id="E28R3" type="SUJ-V" optional="true"><sujet ref="E28G1"/><verbe ref="E28F3"/></R> <!-- échelle / posée -->
  <R id="E28R4" type="SUJ-V" choice="c2"><sujet ref="E28G1"/><verbe ref="E28G3"/></R> <!-- échelle / gêne -->
  <R id="E28R5" type="SUJ-V" choice="c2"><sujet ref="E28G2"/><verbe ref="E28G3"/></R> <!-- mur / gêne -->
  <R id="E28R6" type="CPL-V" choice="c3"><complement ref="E28G2"/><verbe ref="E28F3"/></R> <!-- mur / posée -->
  <R id="E28R7" type="MOD-N" choice="c3"><modifieur ref="E28G2"/><nom ref="E28G1"/></R> <!-- mur / échelle -->
  <R id="E28R8" type="MOD-N" choice="c4"><modifieur ref="E28F11"/><nom ref="E28G4"/></R> <!-- vélos / passage -->
  <R id="E28R9" type="MOD-N" choice="c4"><modifieur ref="E28F11"/><nom ref="E28G2"/></R> <!-- vélos / mur -->
  <R id="E28R10" type="CPL-V" choice="c4"><complement ref="E28F11"/><verbe ref="E28G3"/></R> <!-- vélos / gêne -->
</Sentence>
<!-- Elle hésite à vendre la maison de son oncle au bord du lac. -->
<Sentence id="E29">
  <T id="E29T1" start="1345" end="1349">Elle</T><T id="E29T2" start="1350" end="1356">hésite</T><T id="E29T3" start="1357" end="1358">à</T>
  <T id="E29T4" start="1359" end="1365">vendre</T><T id="E29T5" start="1366" end="1368">la</T><T id="E29T6" start="1369" end="1375">maison</T>
  <T id="E29T7" start="1376" end="1378">de</T><T id="E29T8" start="1379" end="1382">son</T><T id="E29T9" start="1383" end="1388">oncle</T>
  <T id="E29T10" start="1389" end="1391">au</T><T id="E29T11" start="1392" end="1396">bord</T><T id="E29T12" start="1397" end="1399">du</T>
  <T id="E29T13" start="1400" end="1403">lac</T><T id="E29T14" start="1403" end="1404">.</T>
  <W id="E29F1" tokens="E29T1"/> <!-- Elle -->
  <W id="E29F2" tokens="E29T2"/> <!-- hésite -->
  <G id="E29G1" type="PV"><W id="E29F3" tokens="E29T3"/><W id="E29F4" tokens="E29T4"/></G> <!-- à vendre -->
  <G id="E29G2" type="GN"><W id="E29F5" tokens="E29T5"/><W id="E29F6" tokens="E29T6"/></G> <!-- la maison -->
  <G id="E29G3" type="GP"><W id="E29F7" tokens="E29T7"/><W id="E29F8" tokens="E29T8"/><W id="E29F9" tokens="E29T9"/></G> <!-- de son oncle -->
  <G id="E29G4" type="GP"><W id="E29F10" tokens="E29T10"/><W id="E29F11" tokens="E29T11"/></G> <!-- au bord -->
  <W id="E29F12" tokens="E29T12"/> <!-- du -->
  <W id="E29F13" tokens="E29T13"/> <!-- lac -->
  <W id="E29F14" tokens="E29T14"/> <!-- . -->
  <G id="E29G5" type="NV" from="E29F1" to="E29F2" choice="c4" alternative="a"/> <!-- Elle hésite -->
  <G id="E29G6" type="GN" from="E29F1" to="E29F1" choice="c4" alternative="b"/> <!-- Elle -->
  <G id="E29G7" type="NV" from="E29F2" to="E29F2" choice="c4" alternative="b"/> <!-- hésite -->
  <G id="E29G8" type="GP" from="E29F12" to="E29F13" choice="c5"/> <!-- du lac -->
  <G id="E29G9" type="GN" from="E29F12" to="E29F13" choice="c5"/> <!-- du lac -->
  <R id="E29R1" type="SUJ-V"><sujet ref="E29F1"/><verbe ref="E29F2"/></R> <!-- Elle / hésite -->
  <R id="E29R2" type="COD-V"><cod ref="E29G2"/><verbe ref="E29G1"/></R> <!-- maison / vendre -->
  <R id="E29R3" type="CPL-V"><complement ref="E29G1"/><verbe ref="E29F2"/></R> <!-- vendre / hésite -->
  <R id="E29R4" type="MOD-N" choice="c1"><modifieur ref="E29G4"/><nom ref="E29G2"/></R> <!-- bord / maison -->
  <R id="E29R5" type="CPL-V" choice="c1"><complement ref="E29G4"/><verbe ref="E29G1"/></R> <!-- bord / vendre -->
  <R id="E29R6" type="MOD-N" choice="c1"><modifieur ref="E29G4"/><nom ref="E29G3"/></R> <!-- bord / oncle -->
  <R id="E29R7" type="SUJ-V" optional="true"><sujet ref="E29F1"/><verbe ref="E29G1"/></R> <!-- Elle / vendre -->
  <R id="E29R8" type="MOD-N" choice="c2"><modifieur ref="E29G3"/><nom ref="E29G2"/></R> <!-- oncle / maison -->
  <R id="E29R9" type="CPL-V" choice="c2"><complement ref="E29G3"/><verbe ref="E29F2"/></R> <!-- oncle / hésite -->
  <R id="E29R10" type="CPL-V" choice="c2"><complement ref="E29G3"/><verbe ref="E29G1"/></R> <!-- oncle / vendre -->
  <R id="E29R11" type="MOD-N" choice="c3"><modifieur ref="E29F13"/><nom ref="E29G4"/></R> <!-- lac / bord -->
  <R id="E29R12" type="MOD-N" choice="c3"><modifieur ref="E29F13"/><nom ref="E29G2"/></R> <!-- lac / maison -->
  <R id="E29R13" type="MOD-N" choice="c3"><modifieur ref="E29F13"/><nom ref="E29G3"/></R> <!-- lac / oncle -->
</Sentence>
<!-- Le guide du château, un homme fort aimable, répond aux questions des visiteurs. -->
<Sentence id="E30">
  <T id="E30T1" start="1405" end="1407">Le</T><T id="E30T2" start="1408" end="1413">guide</T><T id="E30T3" start="1414" end="1416">du</T>
  <T id="E30T4" start="1417" end="1424">château</T><T id="E30T5" start="1424" end="1425">,</T><T id="E30T6" start="1426" end="1428">un</T>
  <T id="E30T7" start="1429" end="1434">homme</T><T id="E30T8" start="1435" end="1439">fort</T><T id="E30T9" start="1440" end="1447">aimable</T>
  <T id="E30T10" start="1447" end="1448">,</T><T id="E30T11" start="1449" end="1455">répond</T><T id="E30T12" start="1456" end="1459">aux</T>
  <T id="E30T13" start="1460" end="1469">questions</T><T id="E30T14" start="1470" end="1473">des</T><T id="E30T15" start="1474" end="1483">visiteurs</T>
  <T id="E30T16" start="1483" end="1484">.</T>
  <G id="E30G1" type="GN"><W id="E30F1" tokens="E30T1"/><W id="E30F2" tokens="E30T2"/></G> <!-- Le guide -->
  <W id="E30F3" tokens="E30T3"/> <!-- du -->
  <W id="E30F4" tokens="E30T4"/> <!-- château -->
  <W id="E30F5" tokens="E30T5"/> <!-- , -->
  <G id="E30G2" type="GN"><W id="E30F6" tokens="E30T6"/><W id="E30F7" tokens="E30T7"/></G> <!-- un homme -->
  <W id="E30F8" tokens="E30T8"/> <!-- fort -->
  <W id="E30F9" tokens="E30T9"/> <!-- aimable -->
  <W id="E30F10" tokens="E30T10"/> <!-- , -->
  <G id="E30G3" type="NV"><W id="E30F11" tokens="E30T11"/></G> <!-- répond -->
  <G id="E30G4" type="GP"><W id="E30F12" tokens="E30T12"/><W id="E30F13" tokens="E30T13"/></G> <!-- aux questions -->
  <W id="E30F14" tokens="E30T14"/> <!-- des -->
  <W id="E30F15" tokens="E30T15"/> <!-- visiteurs -->
  <W id="E30F16" tokens="E30T16"/> <!-- . -->
  <G id="E30G5" type="GR" from="E30F8" to="E30F8" choice="c1" alternative="a"/> <!-- fort -->
  <G id="E30G6" type="GA" from="E30F8" to="E30F8" choice="c1" alternative="b"/> <!-- fort -->
  <G id="E30G7" type="GP" from="E30F3" to="E30F4" choice="c6"/> <!-- du château -->
  <G id="E30G8" type="GN" from="E30F3" to="E30F4" choice="c6"/> <!-- du château -->
  <G id="E30G9" type="GA" from="E30F9" to="E30F9" choice="c7"/> <!-- aimable -->
  <G id="E30G10" type="GN" from="E30F9" to="E30F9" choice="c7"/> <!-- aimable -->
  <G id="E30G11" type="GP" from="E30F14" to="E30F15" choice="c8"/> <!-- des visiteurs -->
  <G id="E30G12" type="GN" from="E30F14" to="E30F15" choice="c8"/> <!-- des visiteurs -->
  <R id="E30R1" type="MOD-N"><modifieur ref="E30F4"/><nom ref="E30G1"/></R> <!-- château / guide -->
  <R id="E30R2" type="MOD-N"><modifieur ref="E30F9"/><nom ref="E30G2"/></R> <!-- aimable / homme -->
  <R id="E30R3" type="MOD-A" choice="c1" alternative="a"><modifieur ref="E30F8"/><adjectif ref="E30F9"/></R> <!-- fort / aimable -->
  <R id="E30R4" type="MOD-N" choice="c1" alternative="b"><modifieur ref="E30F8"/><nom ref="E30G2"/></R> <!-- fort / homme -->
  <R id="E30R5" type="APPOS" choice="c2"><premier ref="E30G1"/><appose ref="E30G2"/></R> <!-- guide / homme -->
  <R id="E30R6" type="APPOS" choice="c2"><premier ref="E30F4"/><appose ref="E30G2"/></R> <!-- château / homme -->
  <R id="E30R7" type="SUJ-V" choice="c3"><sujet ref="E30G1"/><verbe ref="E30G3"/></R> <!-- guide / répond -->
  <R id="E30R8" type="SUJ-V" choice="c3"><sujet ref="E30G2"/><verbe ref="E30G3"/></R> <!-- homme / répond -->
  <R id="E30R9" type="CPL-V" choice="c4"><complement ref="E30G4"/><verbe ref="E30G3"/></R> <!-- questions / répond -->
  <R id="E30R10" type="MOD-N" choice="c4"><modifieur ref="E30G4"/><nom ref="E30F4"/></R> <!-- questions / château -->
  <R id="E30R11" type="MOD-N" choice="c4"><modifieur ref="E30G4"/><nom ref="E30G2"/></R> <!-- questions / homme -->
  <R id="E30R12" type="MOD-N" choice="c5"><modifieur ref="E30F15"/><nom ref="E30G4"/></R> <!-- visiteurs / questions -->
  <R id="E30R13" type="MOD-N" choice="c5"><modifieur ref="E30F15"/><nom ref="E30G2"/></R> <!-- visiteurs / homme -->
  <R id="E30R14" type="CPL-V" choice="c5"><complement ref="E30F15"/><verbe ref="E30G3"/></R> <!-- visiteurs / répond -->
</Sentence>
</Document>
