<?xml version="1.0" encoding="UTF-8"?>
<!-- Model-labelled, written for this project.
     An invented hypothesis that decides everything, with many deliberate errors.
     Arguments point only at words, and E7 and E12 are tokenised unlike the reference. -->
<DOCUMENT fichier="hasty.xml" id="french" xmlns:xlink="http://www.w3.org/1999/xlink">
<!-- Le gardien observe un randonneur avec des jumelles. -->
<E id="E1">
  <Groupe id="E1G1" type="GN"><F id="E1F1">Le</F><F id="E1F2">gardien</F></Groupe>
  <Groupe id="E1G2" type="NV"><F id="E1F3">observe</F></Groupe>
  <Groupe id="E1G3" type="GN"><F id="E1F4">un</F><F id="E1F5">randonneur</F></Groupe>
  <Groupe id="E1G4" type="GP"><F id="E1F6">avec</F><F id="E1F7">des</F><F id="E1F8">jumelles</F></Groupe>
  <F id="E1F9">.</F>
  <relations>
    <relation id="E1R1" type="SUJ-V"><sujet xlink:href="E1F2"/><verbe xlink:href="E1F3"/></relation> <!-- gardien / observe -->
    <relation id="E1R2" type="COD-V"><cod xlink:href="E1F5"/><verbe xlink:href="E1F3"/></relation> <!-- randonneur / observe -->
    <relation id="E1R3" type="MOD-N"><modifieur xlink:href="E1F8"/><nom xlink:href="E1F5"/></relation> <!-- jumelles / randonneur -->
  </relations>
</E>
<!-- La libraire a reçu un colis de Lyon. -->
<E id="E2">
  <Groupe id="E2G1" type="GN"><F id="E2F1">La</F><F id="E2F2">libraire</F></Groupe>
  <Groupe id="E2G2" type="NV"><F id="E2F3">a</F></Groupe>
  <Groupe id="E2G3" type="NV"><F id="E2F4">reçu</F></Groupe>
  <Groupe id="E2G4" type="GN"><F id="E2F5">un</F><F id="E2F6">colis</F></Groupe>
  <Groupe id="E2G5" type="GP"><F id="E2F7">de</F><F id="E2F8">Lyon</F></Groupe>
  <F id="E2F9">.</F>
  <relations>
    <relation id="E2R1" type="SUJ-V"><sujet xlink:href="E2F2"/><verbe xlink:href="E2F4"/></relation> <!-- libraire / reçu -->
    <relation id="E2R2" type="AUX-V"><auxiliaire xlink:href="E2F3"/><verbe xlink:href="E2F4"/></relation> <!-- a / reçu -->
    <relation id="E2R3" type="COD-V"><cod xlink:href="E2F6"/><verbe xlink:href="E2F4"/></relation> <!-- colis / reçu -->
    <relation id="E2R4" type="MOD-N"><modifieur xlink:href="E2F8"/><nom xlink:href="E2F6"/></relation> <!-- Lyon / colis -->
  </relations>
</E>
<!-- Le nouveau juge la note. -->
<E id="E3">
  <Groupe id="E3G1" type="GN"><F id="E3F1">Le</F><F id="E3F2">nouveau</F></Groupe>
  <Groupe id="E3G2" type="NV"><F id="E3F3">juge</F></Groupe>
  <Groupe id="E3G3" type="GN"><F id="E3F4">la</F><F id="E3F5">note</F></Groupe>
  <F id="E3F6">.</F>
  <relations>
    <relation id="E3R1" type="SUJ-V"><sujet xlink:href="E3F2"/><verbe xlink:href="E3F3"/></relation> <!-- nouveau / juge -->
    <relation id="E3R2" type="COD-V"><cod xlink:href="E3F5"/><verbe xlink:href="E3F3"/></relation> <!-- note / juge -->
  </relations>
</E>
<!-- Nous vendons des chaises et des tables anciennes. -->
<E id="E4">
  <Groupe id="E4G1" type="NV"><F id="E4F1">Nous</F><F id="E4F2">vendons</F></Groupe>
  <Groupe id="E4G2" type="GP"><F id="E4F3">des</F><F id="E4F4">chaises</F></Groupe>
  <F id="E4F5">et</F>
  <Groupe id="E4G3" type="GP"><F id="E4F6">des</F><F id="E4F7">tables</F></Groupe>
  <Groupe id="E4G4" type="GA"><F id="E4F8">anciennes</F></Groupe>
  <F id="E4F9">.</F>
  <relations>
    <relation id="E4R1" type="SUJ-V"><sujet xlink:href="E4F1"/><verbe xlink:href="E4F2"/></relation> <!-- Nous / vendons -->
    <relation id="E4R2" type="CPL-V"><complement xlink:href="E4F4"/><verbe xlink:href="E4F2"/></relation> <!-- chaises / vendons -->
    <relation id="E4R3" type="MOD-N"><modifieur xlink:href="E4F8"/><nom xlink:href="E4F7"/></relation> <!-- anciennes / tables -->
    <relation id="E4R4" type="COORD"><coordonnant xlink:href="E4F5"/><coord-g xlink:href="E4F4"/><coord-d xlink:href="E4F7"/></relation> <!-- et / chaises / tables -->
  </relations>
</E>
<!-- Elle trouve ce fromage trop salé. -->
<E id="E5">
  <Groupe id="E5G1" type="NV"><F id="E5F1">Elle</F><F id="E5F2">trouve</F></Groupe>
  <Groupe id="E5G2" type="GN"><F id="E5F3">ce</F><F id="E5F4">fromage</F></Groupe>
  <Groupe id="E5G3" type="GR"><F id="E5F5">trop</F></Groupe>
  <Groupe id="E5G4" type="GA"><F id="E5F6">salé</F></Groupe>
  <F id="E5F7">.</F>
  <relations>
    <relation id="E5R1" type="SUJ-V"><sujet xlink:href="E5F1"/><verbe xlink:href="E5F2"/></relation> <!-- Elle / trouve -->
    <relation id="E5R2" type="COD-V"><cod xlink:href="E5F4"/><verbe xlink:href="E5F2"/></relation> <!-- fromage / trouve -->
    <relation id="E5R3" type="MOD-N"><modifieur xlink:href="E5F6"/><nom xlink:href="E5F4"/></relation> <!-- salé / fromage -->
    <relation id="E5R4" type="MOD-A"><modifieur xlink:href="E5F5"/><adjectif xlink:href="E5F6"/></relation> <!-- trop / salé -->
  </relations>
</E>
<!-- Le train est parti juste avant l'orage. -->
<E id="E6">
  <Groupe id="E6G1" type="GN"><F id="E6F1">Le</F><F id="E6F2">train</F></Groupe>
  <Groupe id="E6G2" type="NV"><F id="E6F3">est</F></Groupe>
  <Groupe id="E6G3" type="NV"><F id="E6F4">parti</F></Groupe>
  <Groupe id="E6G4" type="GR"><F id="E6F5">juste</F></Groupe>
  <Groupe id="E6G5" type="GP"><F id="E6F6">avant</F><F id="E6F7">l'</F><F id="E6F8">orage</F></Groupe>
  <F id="E6F9">.</F>
  <relations>
    <relation id="E6R1" type="SUJ-V"><sujet xlink:href="E6F2"/><verbe xlink:href="E6F3"/></relation> <!-- train / est -->
    <relation id="E6R2" type="AUX-V"><auxiliaire xlink:href="E6F3"/><verbe xlink:href="E6F4"/></relation> <!-- est / parti -->
    <relation id="E6R3" type="CPL-V"><complement xlink:href="E6F8"/><verbe xlink:href="E6F4"/></relation> <!-- orage / parti -->
    <relation id="E6R4" type="MOD-P"><modifieur xlink:href="E6F5"/><preposition xlink:href="E6F6"/></relation> <!-- juste / avant -->
  </relations>
</E>
<!-- Ma voisine, une ancienne pharmacienne, cultive des pommes de terre. -->
<E id="E7">
  <Groupe id="E7G1" type="GN"><F id="E7F1">Ma</F><F id="E7F2">voisine</F></Groupe>
  <F id="E7F3">,</F>
  <Groupe id="E7G2" type="GN"><F id="E7F4">une</F><F id="E7F5">ancienne</F><F id="E7F6">pharmacienne</F></Groupe>
  <F id="E7F7">,</F>
  <Groupe id="E7G3" type="NV"><F id="E7F8">cultive</F></Groupe>
  <Groupe id="E7G4" type="GN"><F id="E7F9">des</F><F id="E7F10">pommes_de_terre</F></Groupe>
  <F id="E7F11">.</F>
  <relations>
    <relation id="E7R1" type="SUJ-V"><sujet xlink:href="E7F6"/><verbe xlink:href="E7F8"/></relation> <!-- pharmacienne / cultive -->
    <relation id="E7R2" type="COD-V"><cod xlink:href="E7F10"/><verbe xlink:href="E7F8"/></relation> <!-- pommes de terre / cultive -->
    <relation id="E7R3" type="MOD-N"><modifieur xlink:href="E7F5"/><nom xlink:href="E7F6"/></relation> <!-- ancienne / pharmacienne -->
    <relation id="E7R4" type="APPOS"><premier xlink:href="E7F2"/><appose xlink:href="E7F6"/></relation> <!-- voisine / pharmacienne -->
  </relations>
</E>
<!-- Je crois que le boulanger ouvre très tôt. -->
<E id="E8">
  <Groupe id="E8G1" type="NV"><F id="E8F1">Je</F><F id="E8F2">crois</F></Groupe>
  <F id="E8F3">que</F>
  <Groupe id="E8G2" type="GN"><F id="E8F4">le</F><F id="E8F5">boulanger</F></Groupe>
  <Groupe id="E8G3" type="NV"><F id="E8F6">ouvre</F></Groupe>
  <Groupe id="E8G4" type="GR"><F id="E8F7">très</F></Groupe>
  <Groupe id="E8G5" type="GR"><F id="E8F8">tôt</F></Groupe>
  <F id="E8F9">.</F>
  <relations>
    <relation id="E8R1" type="SUJ-V"><sujet xlink:href="E8F1"/><verbe xlink:href="E8F2"/></relation> <!-- Je / crois -->
    <relation id="E8R2" type="SUJ-V"><sujet xlink:href="E8F5"/><verbe xlink:href="E8F6"/></relation> <!-- boulanger / ouvre -->
    <relation id="E8R3" type="COD-V"><cod xlink:href="E8F6"/><verbe xlink:href="E8F2"/></relation> <!-- ouvre / crois -->
    <relation id="E8R4" type="COMP"><complementeur xlink:href="E8F3"/><verbe xlink:href="E8F6"/></relation> <!-- que / ouvre -->
    <relation id="E8R5" type="MOD-V"><modifieur xlink:href="E8F8"/><verbe xlink:href="E8F6"/></relation> <!-- tôt / ouvre -->
    <relation id="E8R6" type="MOD-R"><modifieur xlink:href="E8F7"/><adverbe xlink:href="E8F8"/></relation> <!-- très / tôt -->
  </relations>
</E>
<!-- Le vent se lève, les pêcheurs rentrent au port. -->
<E id="E9">
  <Groupe id="E9G1" type="GN"><F id="E9F1">Le</F><F id="E9F2">vent</F></Groupe>
  <Groupe id="E9G2" type="NV"><F id="E9F3">se</F><F id="E9F4">lève</F></Groupe>
  <F id="E9F5">,</F>
  <Groupe id="E9G3" type="GN"><F id="E9F6">les</F><F id="E9F7">pêcheurs</F></Groupe>
  <Groupe id="E9G4" type="NV"><F id="E9F8">rentrent</F></Groupe>
  <Groupe id="E9G5" type="GP"><F id="E9F9">au</F><F id="E9F10">port</F></Groupe>
  <F id="E9F11">.</F>
  <relations>
    <relation id="E9R1" type="SUJ-V"><sujet xlink:href="E9F2"/><verbe xlink:href="E9F4"/></relation> <!-- vent / lève -->
    <relation id="E9R2" type="COD-V"><cod xlink:href="E9F7"/><verbe xlink:href="E9F4"/></relation> <!-- pêcheurs / lève -->
    <relation id="E9R3" type="CPL-V"><complement xlink:href="E9F10"/><verbe xlink:href="E9F8"/></relation> <!-- port / rentrent -->
    <relation id="E9R4" type="JUXT"><premier xlink:href="E9F4"/><suivant xlink:href="E9F8"/></relation> <!-- lève / rentrent -->
  </relations>
</E>
<!-- Le directeur promet aux ouvriers de revenir demain. -->
<E id="E10">
  <Groupe id="E10G1" type="GN"><F id="E10F1">Le</F><F id="E10F2">directeur</F></Groupe>
  <Groupe id="E10G2" type="NV"><F id="E10F3">promet</F></Groupe>
  <Groupe id="E10G3" type="GP"><F id="E10F4">aux</F><F id="E10F5">ouvriers</F></Groupe>
  <Groupe id="E10G4" type="PV"><F id="E10F6">de</F><F id="E10F7">revenir</F></Groupe>
  <Groupe id="E10G5" type="GR"><F id="E10F8">demain</F></Groupe>
  <F id="E10F9">.</F>
  <relations>
    <relation id="E10R1" type="SUJ-V"><sujet xlink:href="E10F2"/><verbe xlink:href="E10F3"/></relation> <!-- directeur / promet -->
    <relation id="E10R2" type="CPL-V"><complement xlink:href="E10F5"/><verbe xlink:href="E10F3"/></relation> <!-- ouvriers / promet -->
    <relation id="E10R3" type="MOD-V"><modifieur xlink:href="E10F8"/><verbe xlink:href="E10F7"/></relation> <!-- demain / revenir -->
    <relation id="E10R4" type="MOD-N"><modifieur xlink:href="E10F7"/><nom xlink:href="E10F5"/></relation> <!-- revenir / ouvriers -->
  </relations>
</E>
<!-- La fille du notaire qui habite à Nantes élève des abeilles. -->
<E id="E11">
  <Groupe id="E11G1" type="GN"><F id="E11F1">La</F><F id="E11F2">fille</F></Groupe>
  <Groupe id="E11G2" type="GP"><F id="E11F3">du</F><F id="E11F4">notaire</F></Groupe>
  <Groupe id="E11G3" type="GN"><F id="E11F5">qui</F></Groupe>
  <Groupe id="E11G4" type="NV"><F id="E11F6">habite</F></Groupe>
  <Groupe id="E11G5" type="GP"><F id="E11F7">à</F><F id="E11F8">Nantes</F></Groupe>
  <Groupe id="E11G6" type="GN"><F id="E11F9">élève</F></Groupe>
  <Groupe id="E11G7" type="GP"><F id="E11F10">des</F><F id="E11F11">abeilles</F></Groupe>
  <F id="E11F12">.</F>
  <relations>
    <relation id="E11R1" type="SUJ-V"><sujet xlink:href="E11F5"/><verbe xlink:href="E11F6"/></relation> <!-- qui / habite -->
    <relation id="E11R2" type="CPL-V"><complement xlink:href="E11F8"/><verbe xlink:href="E11F6"/></relation> <!-- Nantes / habite -->
    <relation id="E11R3" type="MOD-N"><modifieur xlink:href="E11F4"/><nom xlink:href="E11F2"/></relation> <!-- notaire / fille -->
    <relation id="E11R4" type="MOD-N"><modifieur xlink:href="E11F6"/><nom xlink:href="E11F4"/></relation> <!-- habite / notaire -->
    <relation id="E11R5" type="MOD-N"><modifieur xlink:href="E11F9"/><nom xlink:href="E11F8"/></relation> <!-- élève / Nantes -->
    <relation id="E11R6" type="MOD-N"><modifieur xlink:href="E11F11"/><nom xlink:href="E11F9"/></relation> <!-- abeilles / élève -->
  </relations>
</E>
<!-- Cette réponse me semble tout à fait raisonnable. -->
<E id="E12">
  <Groupe id="E12G1" type="GN"><F id="E12F1">Cette</F><F id="E12F2">réponse</F></Groupe>
  <Groupe id="E12G2" type="NV"><F id="E12F3">me</F><F id="E12F4">semble</F></Groupe>
  <Groupe id="E12G3" type="GN"><F id="E12F5">tout</F></Groupe>
  <Groupe id="E12G4" type="GP"><F id="E12F6">à</F><F id="E12F7">fait</F></Groupe>
  <Groupe id="E12G5" type="GA"><F id="E12F8">raisonnable</F></Groupe>
  <F id="E12F9">.</F>
  <relations>
    <relation id="E12R1" type="SUJ-V"><sujet xlink:href="E12F2"/><verbe xlink:href="E12F4"/></relation> <!-- réponse / semble -->
    <relation id="E12R2" type="COD-V"><cod xlink:href="E12F3"/><verbe xlink:href="E12F4"/></relation> <!-- me / semble -->
    <relation id="E12R3" type="CPL-V"><complement xlink:href="E12F7"/><verbe xlink:href="E12F4"/></relation> <!-- fait / semble -->
    <relation id="E12R4" type="ATB-SO"><attribut xlink:href="E12F5"/><verbe xlink:href="E12F4"/><s-o valeur="sujet"/></relation> <!-- tout / semble -->
    <relation id="E12R5" type="MOD-N"><modifieur xlink:href="E12F8"/><nom xlink:href="E12F7"/></relation> <!-- raisonnable / fait -->
  </relations>
</E>
<!-- Les brebis ne sortent pas parce qu'il neige. -->
<E id="E13">
  <Groupe id="E13G1" type="GN"><F id="E13F1">Les</F><F id="E13F2">brebis</F></Groupe>
  <Groupe id="E13G2" type="GR"><F id="E13F3">ne</F></Groupe>
  <Groupe id="E13G3" type="NV"><F id="E13F4">sortent</F></Groupe>
  <Groupe id="E13G4" type="GR"><F id="E13F5">pas</F></Groupe>
  <F id="E13F6">parce_qu'</F>
  <Groupe id="E13G5" type="NV"><F id="E13F7">il</F><F id="E13F8">neige</F></Groupe>
  <F id="E13F9">.</F>
  <relations>
    <relation id="E13R1" type="SUJ-V"><sujet xlink:href="E13F2"/><verbe xlink:href="E13F4"/></relation> <!-- brebis / sortent -->
    <relation id="E13R2" type="SUJ-V"><sujet xlink:href="E13F7"/><verbe xlink:href="E13F8"/></relation> <!-- il / neige -->
    <relation id="E13R3" type="COMP"><complementeur xlink:href="E13F6"/><verbe xlink:href="E13F8"/></relation> <!-- parce qu' / neige -->
    <relation id="E13R4" type="MOD-V"><modifieur xlink:href="E13F5"/><verbe xlink:href="E13F4"/></relation> <!-- pas / sortent -->
    <relation id="E13R5" type="JUXT"><premier xlink:href="E13F4"/><suivant xlink:href="E13F8"/></relation> <!-- sortent / neige -->
  </relations>
</E>
<!-- La jeune garde le cache. -->
<E id="E14">
  <Groupe id="E14G1" type="GN"><F id="E14F1">La</F><F id="E14F2">jeune</F><F id="E14F3">garde</F></Groupe>
  <Groupe id="E14G2" type="NV"><F id="E14F4">le</F><F id="E14F5">cache</F></Groupe>
  <F id="E14F6">.</F>
  <relations>
    <relation id="E14R1" type="SUJ-V"><sujet xlink:href="E14F3"/><verbe xlink:href="E14F5"/></relation> <!-- garde / cache -->
    <relation id="E14R2" type="COD-V"><cod xlink:href="E14F4"/><verbe xlink:href="E14F5"/></relation> <!-- le / cache -->
    <relation id="E14R3" type="MOD-N"><modifieur xlink:href="E14F2"/><nom xlink:href="E14F3"/></relation> <!-- jeune / garde -->
  </relations>
</E>
<!-- Avez-vous rangé les dossiers sur l'étagère ? -->
<E id="E15">
  <Groupe id="E15G1" type="NV"><F id="E15F1">Avez</F></Groupe>
  <Groupe id="E15G2" type="GN"><F id="E15F2">-vous</F></Groupe>
  <Groupe id="E15G3" type="NV"><F id="E15F3">rangé</F></Groupe>
  <Groupe id="E15G4" type="GN"><F id="E15F4">les</F><F id="E15F5">dossiers</F></Groupe>
  <Groupe id="E15G5" type="GP"><F id="E15F6">sur</F><F id="E15F7">l'</F><F id="E15F8">étagère</F></Groupe>
  <F id="E15F9">?</F>
  <relations>
    <relation id="E15R1" type="AUX-V"><auxiliaire xlink:href="E15F1"/><verbe xlink:href="E15F3"/></relation> <!-- Avez / rangé -->
    <relation id="E15R2" type="COD-V"><cod xlink:href="E15F5"/><verbe xlink:href="E15F3"/></relation> <!-- dossiers / rangé -->
    <relation id="E15R3" type="COD-V"><cod xlink:href="E15F2"/><verbe xlink:href="E15F1"/></relation> <!-- -vous / Avez -->
    <relation id="E15R4" type="MOD-N"><modifieur xlink:href="E15F8"/><nom xlink:href="E15F5"/></relation> <!-- étagère / dossiers -->
  </relations>
</E>
<!-- Le jardinier taille et arrose les rosiers. -->
<E id="E16">
  <Groupe id="E16G1" type="GN"><F id="E16F1">Le</F><F id="E16F2">jardinier</F></Groupe>
  <Groupe id="E16G2" type="NV"><F id="E16F3">taille</F></Groupe>
  <F id="E16F4">et</F>
  <Groupe id="E16G3" type="NV"><F id="E16F5">arrose</F></Groupe>
  <Groupe id="E16G4" type="GN"><F id="E16F6">les</F><F id="E16F7">rosiers</F></Groupe>
  <F id="E16F8">.</F>
  <relations>
    <relation id="E16R1" type="SUJ-V"><sujet xlink:href="E16F2"/><verbe xlink:href="E16F3"/></relation> <!-- jardinier / taille -->
    <relation id="E16R2" type="COD-V"><cod xlink:href="E16F7"/><verbe xlink:href="E16F5"/></relation> <!-- rosiers / arrose -->
    <relation id="E16R3" type="COORD"><coordonnant xlink:href="E16F4"/><coord-g xlink:href="E16F3"/><coord-d xlink:href="E16F5"/></relation> <!-- et / taille / arrose -->
  </relations>
</E>
<!-- Le musée expose des portraits de marins et de paysans. -->
<E id="E17">
  <Groupe id="E17G1" type="GN"><F id="E17F1">Le</F><F id="E17F2">musée</F></Groupe>
  <Groupe id="E17G2" type="NV"><F id="E17F3">expose</F></Groupe>
  <Groupe id="E17G3" type="GP"><F id="E17F4">des</F><F id="E17F5">portraits</F></Groupe>
  <Groupe id="E17G4" type="GP"><F id="E17F6">de</F><F id="E17F7">marins</F></Groupe>
  <F id="E17F8">et</F>
  <Groupe id="E17G5" type="GP"><F id="E17F9">de</F><F id="E17F10">paysans</F></Groupe>
  <F id="E17F11">.</F>
  <relations>
    <relation id="E17R1" type="SUJ-V"><sujet xlink:href="E17F2"/><verbe xlink:href="E17F3"/></relation> <!-- musée / expose -->
    <relation id="E17R2" type="CPL-V"><complement xlink:href="E17F5"/><verbe xlink:href="E17F3"/></relation> <!-- portraits / expose -->
    <relation id="E17R3" type="MOD-N"><modifieur xlink:href="E17F7"/><nom xlink:href="E17F5"/></relation> <!-- marins / portraits -->
    <relation id="E17R4" type="COORD"><coordonnant xlink:href="E17F8"/><coord-g xlink:href="E17F7"/><coord-d xlink:href="E17F10"/></relation> <!-- et / marins / paysans -->
  </relations>
</E>
<!-- Trois vignerons contents de leur récolte chantaient dans la grange. -->
<E id="E18">
  <Groupe id="E18G1" type="GN"><F id="E18F1">Trois</F><F id="E18F2">vignerons</F><F id="E18F3">contents</F></Groupe>
  <Groupe id="E18G2" type="GP"><F id="E18F4">de</F><F id="E18F5">leur</F><F id="E18F6">récolte</F></Groupe>
  <Groupe id="E18G3" type="NV"><F id="E18F7">chantaient</F></Groupe>
  <Groupe id="E18G4" type="GP"><F id="E18F8">dans</F><F id="E18F9">la</F><F id="E18F10">grange</F></Groupe>
  <F id="E18F11">.</F>
  <relations>
    <relation id="E18R1" type="SUJ-V"><sujet xlink:href="E18F6"/><verbe xlink:href="E18F7"/></relation> <!-- récolte / chantaient -->
    <relation id="E18R2" type="CPL-V"><complement xlink:href="E18F10"/><verbe xlink:href="E18F7"/></relation> <!-- grange / chantaient -->
    <relation id="E18R3" type="MOD-N"><modifieur xlink:href="E18F1"/><nom xlink:href="E18F2"/></relation> <!-- Trois / vignerons -->
    <relation id="E18R4" type="MOD-N"><modifieur xlink:href="E18F3"/><nom xlink:href="E18F2"/></relation> <!-- contents / vignerons -->
    <relation id="E18R5" type="MOD-N"><modifieur xlink:href="E18F6"/><nom xlink:href="E18F2"/></relation> <!-- récolte / vignerons -->
  </relations>
</E>
<!-- Quand la cloche sonne, les élèves quittent la cour en silence. -->
<E id="E19">
  <F id="E19F1">Quand</F>
  <Groupe id="E19G1" type="GN"><F id="E19F2">la</F><F id="E19F3">cloche</F></Groupe>
  <Groupe id="E19G2" type="NV"><F id="E19F4">sonne</F></Groupe>
  <F id="E19F5">,</F>
  <Groupe id="E19G3" type="GN"><F id="E19F6">les</F><F id="E19F7">élèves</F></Groupe>
  <Groupe id="E19G4" type="NV"><F id="E19F8">quittent</F></Groupe>
  <Groupe id="E19G5" type="GN"><F id="E19F9">la</F><F id="E19F10">cour</F></Groupe>
  <Groupe id="E19G6" type="GP"><F id="E19F11">en</F><F id="E19F12">silence</F></Groupe>
  <F id="E19F13">.</F>
  <relations>
    <relation id="E19R1" type="SUJ-V"><sujet xlink:href="E19F3"/><verbe xlink:href="E19F4"/></relation> <!-- cloche / sonne -->
    <relation id="E19R2" type="SUJ-V"><sujet xlink:href="E19F7"/><verbe xlink:href="E19F8"/></relation> <!-- élèves / quittent -->
    <relation id="E19R3" type="COD-V"><cod xlink:href="E19F10"/><verbe xlink:href="E19F8"/></relation> <!-- cour / quittent -->
    <relation id="E19R4" type="COMP"><complementeur xlink:href="E19F1"/><verbe xlink:href="E19F4"/></relation> <!-- Quand / sonne -->
    <relation id="E19R5" type="MOD-N"><modifieur xlink:href="E19F12"/><nom xlink:href="E19F10"/></relation> <!-- silence / cour -->
  </relations>
</E>
<!-- Le pont a été réparé par une entreprise de la région. -->
<E id="E20">
  <Groupe id="E20G1" type="GN"><F id="E20F1">Le</F><F id="E20F2">pont</F></Groupe>
  <Groupe id="E20G2" type="NV"><F id="E20F3">a</F></Groupe>
  <Groupe id="E20G3" type="NV"><F id="E20F4">été</F><F id="E20F5">réparé</F></Groupe>
  <Groupe id="E20G4" type="GP"><F id="E20F6">par</F><F id="E20F7">une</F><F id="E20F8">entreprise</F></Groupe>
  <Groupe id="E20G5" type="GP"><F id="E20F9">de</F><F id="E20F10">la</F><F id="E20F11">région</F></Groupe>
  <F id="E20F12">.</F>
  <relations>
    <relation id="E20R1" type="SUJ-V"><sujet xlink:href="E20F2"/><verbe xlink:href="E20F5"/></relation> <!-- pont / réparé -->
    <relation id="E20R2" type="AUX-V"><auxiliaire xlink:href="E20F4"/><verbe xlink:href="E20F5"/></relation> <!-- été / réparé -->
    <relation id="E20R3" type="AUX-V"><auxiliaire xlink:href="E20F3"/><verbe xlink:href="E20F5"/></relation> <!-- a / réparé -->
    <relation id="E20R4" type="CPL-V"><complement xlink:href="E20F8"/><verbe xlink:href="E20F5"/></relation> <!-- entreprise / réparé -->
    <relation id="E20R5" type="MOD-N"><modifieur xlink:href="E20F11"/><nom xlink:href="E20F8"/></relation> <!-- région / entreprise -->
  </relations>
</E>
<!-- Le capitaine rapporte des épices des îles. -->
<E id="E21">
  <Groupe id="E21G1" type="GN"><F id="E21F1">Le</F><F id="E21F2">capitaine</F></Groupe>
  <Groupe id="E21G2" type="NV"><F id="E21F3">rapporte</F></Groupe>
  <Groupe id="E21G3" type="GP"><F id="E21F4">des</F><F id="E21F5">épices</F></Groupe>
  <Groupe id="E21G4" type="GP"><F id="E21F6">des</F><F id="E21F7">îles</F></Groupe>
  <F id="E21F8">.</F>
  <relations>
    <relation id="E21R1" type="SUJ-V"><sujet xlink:href="E21F2"/><verbe xlink:href="E21F3"/></relation> <!-- capitaine / rapporte -->
    <relation id="E21R2" type="CPL-V"><complement xlink:href="E21F5"/><verbe xlink:href="E21F3"/></relation> <!-- épices / rapporte -->
    <relation id="E21R3" type="MOD-N"><modifieur xlink:href="E21F7"/><nom xlink:href="E21F5"/></relation> <!-- îles / épices -->
  </relations>
</E>
<!-- Mais personne n'ose réveiller le chien. -->
<E id="E22">
  <F id="E22F1">Mais</F>
  <Groupe id="E22G1" type="GN"><F id="E22F2">personne</F></Groupe>
  <Groupe id="E22G2" type="NV"><F id="E22F3">n'</F><F id="E22F4">ose</F></Groupe>
  <Groupe id="E22G3" type="NV"><F id="E22F5">réveiller</F></Groupe>
  <Groupe id="E22G4" type="GN"><F id="E22F6">le</F><F id="E22F7">chien</F></Groupe>
  <F id="E22F8">.</F>
  <relations>
    <relation id="E22R1" type="SUJ-V"><sujet xlink:href="E22F2"/><verbe xlink:href="E22F4"/></relation> <!-- personne / ose -->
    <relation id="E22R2" type="COD-V"><cod xlink:href="E22F5"/><verbe xlink:href="E22F4"/></relation> <!-- réveiller / ose -->
    <relation id="E22R3" type="COD-V"><cod xlink:href="E22F7"/><verbe xlink:href="E22F5"/></relation> <!-- chien / réveiller -->
  </relations>
</E>
<!-- La lettre que tu as écrite hier reste introuvable. -->
<E id="E23">
  <Groupe id="E23G1" type="GN"><F id="E23F1">La</F><F id="E23F2">lettre</F></Groupe>
  <F id="E23F3">que</F>
  <Groupe id="E23G2" type="NV"><F id="E23F4">tu</F><F id="E23F5">as</F></Groupe>
  <Groupe id="E23G3" type="NV"><F id="E23F6">écrite</F></Groupe>
  <Groupe id="E23G4" type="GR"><F id="E23F7">hier</F></Groupe>
  <Groupe id="E23G5" type="NV"><F id="E23F8">reste</F></Groupe>
  <Groupe id="E23G6" type="GA"><F id="E23F9">introuvable</F></Groupe>
  <F id="E23F10">.</F>
  <relations>
    <relation id="E23R1" type="SUJ-V"><sujet xlink:href="E23F4"/><verbe xlink:href="E23F5"/></relation> <!-- tu / as -->
    <relation id="E23R2" type="AUX-V"><auxiliaire xlink:href="E23F5"/><verbe xlink:href="E23F6"/></relation> <!-- as / écrite -->
    <relation id="E23R3" type="COMP"><complementeur xlink:href="E23F3"/><verbe xlink:href="E23F5"/></relation> <!-- que / as -->
    <relation id="E23R4" type="ATB-SO"><attribut xlink:href="E23F9"/><verbe xlink:href="E23F8"/><s-o valeur="sujet"/></relation> <!-- introuvable / reste -->
    <relation id="E23R5" type="MOD-V"><modifieur xlink:href="E23F7"/><verbe xlink:href="E23F6"/></relation> <!-- hier / écrite -->
  </relations>
</E>
<!-- Il peint le dimanche près de la gare. -->
<E id="E24">
  <Groupe id="E24G1" type="NV"><F id="E24F1">Il</F><F id="E24F2">peint</F></Groupe>
  <Groupe id="E24G2" type="GN"><F id="E24F3">le</F><F id="E24F4">dimanche</F></Groupe>
  <Groupe id="E24G3" type="GP"><F id="E24F5">près_de</F><F id="E24F6">la</F><F id="E24F7">gare</F></Groupe>
  <F id="E24F8">.</F>
  <relations>
    <relation id="E24R1" type="SUJ-V"><sujet xlink:href="E24F1"/><verbe xlink:href="E24F2"/></relation> <!-- Il / peint -->
    <relation id="E24R2" type="COD-V"><cod xlink:href="E24F4"/><verbe xlink:href="E24F2"/></relation> <!-- dimanche / peint -->
    <relation id="E24R3" type="MOD-N"><modifieur xlink:href="E24F7"/><nom xlink:href="E24F4"/></relation> <!-- gare / dimanche -->
  </relations>
</E>
<!-- Claire apporte du pain, des olives et un melon bien mûr. -->
<E id="E25">
  <Groupe id="E25G1" type="GN"><F id="E25F1">Claire</F></Groupe>
  <Groupe id="E25G2" type="NV"><F id="E25F2">apporte</F></Groupe>
  <Groupe id="E25G3" type="GP"><F id="E25F3">du</F><F id="E25F4">pain</F></Groupe>
  <F id="E25F5">,</F>
  <Groupe id="E25G4" type="GN"><F id="E25F6">des</F><F id="E25F7">olives</F></Groupe>
  <F id="E25F8">et</F>
  <Groupe id="E25G5" type="GN"><F id="E25F9">un</F><F id="E25F10">melon</F></Groupe>
  <Groupe id="E25G6" type="GR"><F id="E25F11">bien</F></Groupe>
  <Groupe id="E25G7" type="GA"><F id="E25F12">mûr</F></Groupe>
  <F id="E25F13">.</F>
  <relations>
    <relation id="E25R1" type="SUJ-V"><sujet xlink:href="E25F1"/><verbe xlink:href="E25F2"/></relation> <!-- Claire / apporte -->
    <relation id="E25R2" type="CPL-V"><complement xlink:href="E25F4"/><verbe xlink:href="E25F2"/></relation> <!-- pain / apporte -->
    <relation id="E25R3" type="MOD-N"><modifieur xlink:href="E25F12"/><nom xlink:href="E25F10"/></relation> <!-- mûr / melon -->
    <relation id="E25R4" type="MOD-A"><modifieur xlink:href="E25F11"/><adjectif xlink:href="E25F12"/></relation> <!-- bien / mûr -->
    <relation id="E25R5" type="COORD"><coordonnant xlink:href="E25F8"/><coord-g xlink:href="E25F7"/><coord-d xlink:href="E25F10"/></relation> <!-- et / olives / melon -->
    <relation id="E25R6" type="APPOS"><premier xlink:href="E25F4"/><appose xlink:href="E25F7"/></relation> <!-- pain / olives -->
  </relations>
</E>
<!-- Le témoin a déclaré qu'il avait vu le voleur lundi. -->
<E id="E26">
  <Groupe id="E26G1" type="GN"><F id="E26F1">Le</F><F id="E26F2">témoin</F></Groupe>
  <Groupe id="E26G2" type="NV"><F id="E26F3">a</F></Groupe>
  <Groupe id="E26G3" type="NV"><F id="E26F4">déclaré</F></Groupe>
  <F id="E26F5">qu'</F>
  <Groupe id="E26G4" type="NV"><F id="E26F6">il</F><F id="E26F7">avait</F></Groupe>
  <Groupe id="E26G5" type="NV"><F id="E26F8">vu</F></Groupe>
  <Groupe id="E26G6" type="GN"><F id="E26F9">le</F><F id="E26F10">voleur</F><F id="E26F11">lundi</F></Groupe>
  <F id="E26F12">.</F>
  <relations>
    <relation id="E26R1" type="SUJ-V"><sujet xlink:href="E26F6"/><verbe xlink:href="E26F7"/></relation> <!-- il / avait -->
    <relation id="E26R2" type="SUJ-V"><sujet xlink:href="E26F2"/><verbe xlink:href="E26F4"/></relation> <!-- témoin / déclaré -->
    <relation id="E26R3" type="AUX-V"><auxiliaire xlink:href="E26F3"/><verbe xlink:href="E26F4"/></relation> <!-- a / déclaré -->
    <relation id="E26R4" type="AUX-V"><auxiliaire xlink:href="E26F7"/><verbe xlink:href="E26F8"/></relation> <!-- avait / vu -->
    <relation id="E26R5" type="COD-V"><cod xlink:href="E26F8"/><verbe xlink:href="E26F4"/></relation> <!-- vu / déclaré -->
    <relation id="E26R6" type="COD-V"><cod xlink:href="E26F10"/><verbe xlink:href="E26F8"/></relation> <!-- voleur / vu -->
    <relation id="E26R7" type="COMP"><complementeur xlink:href="E26F5"/><verbe xlink:href="E26F8"/></relation> <!-- qu' / vu -->
    <relation id="E26R8" type="MOD-N"><modifieur xlink:href="E26F11"/><nom xlink:href="E26F10"/></relation> <!-- lundi / voleur -->
  </relations>
</E>
<!-- Les habitants ont élu Nadia présidente du comité. -->
<E id="E27">
  <Groupe id="E27G1" type="GN"><F id="E27F1">Les</F><F id="E27F2">habitants</F></Groupe>
  <Groupe id="E27G2" type="NV"><F id="E27F3">ont</F></Groupe>
  <Groupe id="E27G3" type="NV"><F id="E27F4">élu</F></Groupe>
  <Groupe id="E27G4" type="GN"><F id="E27F5">Nadia</F><F id="E27F6">présidente</F></Groupe>
  <Groupe id="E27G5" type="GP"><F id="E27F7">du</F><F id="E27F8">comité</F></Groupe>
  <F id="E27F9">.</F>
  <relations>
    <relation id="E27R1" type="SUJ-V"><sujet xlink:href="E27F2"/><verbe xlink:href="E27F3"/></relation> <!-- habitants / ont -->
    <relation id="E27R2" type="AUX-V"><auxiliaire xlink:href="E27F3"/><verbe xlink:href="E27F4"/></relation> <!-- ont / élu -->
    <relation id="E27R3" type="COD-V"><cod xlink:href="E27F5"/><verbe xlink:href="E27F4"/></relation> <!-- Nadia / élu -->
    <relation id="E27R4" type="MOD-N"><modifieur xlink:href="E27F8"/><nom xlink:href="E27F6"/></relation> <!-- comité / présidente -->
    <relation id="E27R5" type="MOD-N"><modifieur xlink:href="E27F6"/><nom xlink:href="E27F5"/></relation> <!-- présidente / Nadia -->
  </relations>
</E>
<!-- Une échelle posée contre le mur gêne le passage des vélos. -->
<E id="E28">
  <Groupe id="E28G1" type="GN"><F id="E28F1">Une</F><F id="E28F2">échelle</F></Groupe>
  <Groupe id="E28G2" type="GA"><F id="E28F3">posée</F></Groupe>
  <Groupe id="E28G3" type="GP"><F id="E28F4">contre</F><F id="E28F5">le</F><F id="E28F6">mur</F></Groupe>
  <Groupe id="E28G4" type="NV"><F id="E28F7">gêne</F></Groupe>
  <Groupe id="E28G5" type="GN"><F id="E28F8">le</F><F id="E28F9">passage</F></Groupe>
  <Groupe id="E28G6" type="GP"><F id="E28F10">des</F><F id="E28F11">vélos</F></Groupe>
  <F id="E28F12">.</F>
  <relations>
    <relation id="E28R1" type="SUJ-V"><sujet xlink:href="E28F6"/><verbe xlink:href="E28F7"/></relation> <!-- mur / gêne -->
    <relation id="E28R2" type="COD-V"><cod xlink:href="E28F9"/><verbe xlink:href="E28F7"/></relation> <!-- passage / gêne -->
    <relation id="E28R3" type="MOD-N"><modifieur xlink:href="E28F3"/><nom xlink:href="E28F2"/></relation> <!-- posée / échelle -->
    <relation id="E28R4" type="MOD-N"><modifieur xlink:href="E28F11"/><nom xlink:href="E28F9"/></relation> <!-- vélos / passage -->
    <relation id="E28R5" type="MOD-A"><modifieur xlink:href="E28F6"/><adjectif xlink:href="E28F3"/></relation> <!-- mur / posée -->
  </relations>
</E>
<!-- Elle hésite à vendre la maison de son oncle au bord du lac. -->
<E id="E29">
  <Groupe id="E29G1" type="NV"><F id="E29F1">Elle</F><F id="E29F2">hésite</F></Groupe>
  <Groupe id="E29G2" type="PV"><F id="E29F3">à</F><F id="E29F4">vendre</F></Groupe>
  <Groupe id="E29G3" type="GN"><F id="E29F5">la</F><F id="E29F6">maison</F></Groupe>
  <Groupe id="E29G4" type="GP"><F id="E29F7">de</F><F id="E29F8">son</F><F id="E29F9">oncle</F></Groupe>
  <Groupe id="E29G5" type="GP"><F id="E29F10">au</F><F id="E29F11">bord</F></Groupe>
  <Groupe id="E29G6" type="GP"><F id="E29F12">du</F><F id="E29F13">lac</F></Groupe>
  <F id="E29F14">.</F>
  <relations>
    <relation id="E29R1" type="SUJ-V"><sujet xlink:href="E29F1"/><verbe xlink:href="E29F2"/></relation> <!-- Elle / hésite -->
    <relation id="E29R2" type="COD-V"><cod xlink:href="E29F6"/><verbe xlink:href="E29F4"/></relation> <!-- maison / vendre -->
    <relation id="E29R3" type="CPL-V"><complement xlink:href="E29F4"/><verbe xlink:href="E29F2"/></relation> <!-- vendre / hésite -->
    <relation id="E29R4" type="MOD-N"><modifieur xlink:href="E29F9"/><nom xlink:href="E29F6"/></relation> <!-- oncle / maison -->
    <relation id="E29R5" type="MOD-N"><modifieur xlink:href="E29F13"/><nom xlink:href="E29F11"/></relation> <!-- lac / bord -->
    <relation id="E29R6" type="MOD-N"><modifieur xlink:href="E29F11"/><nom xlink:href="E29F9"/></relation> <!-- bord / oncle -->
  </relations>
</E>
<!-- Le guide du château, un homme fort aimable, répond aux questions des visiteurs. -->
<E id="E30">
  <Groupe id="E30G1" type="GN"><F id="E30F1">Le</F><F id="E30F2">guide</F></Groupe>
  <Groupe id="E30G2" type="GP"><F id="E30F3">du</F><F id="E30F4">château</F></Groupe>
  <F id="E30F5">,</F>
  <Groupe id="E30G3" type="GN"><F id="E30F6">un</F><F id="E30F7">homme</F></Groupe>
  <Groupe id="E30G4" type="GA"><F id="E30F8">fort</F></Groupe>
  <Groupe id="E30G5" type="GA"><F id="E30F9">aimable</F></Groupe>
  <F id="E30F10">,</F>
  <Groupe id="E30G6" type="NV"><F id="E30F11">répond</F></Groupe>
  <Groupe id="E30G7" type="GP"><F id="E30F12">aux</F><F id="E30F13">questions</F></Groupe>
  <Groupe id="E30G8" type="GP"><F id="E30F14">des</F><F id="E30F15">visiteurs</F></Groupe>
  <F id="E30F16">.</F>
  <relations>
    <relation id="E30R1" type="SUJ-V"><sujet xlink:href="E30F7"/><verbe xlink:href="E30F11"/></relation> <!-- homme / répond -->
    <relation id="E30R2" type="CPL-V"><complement xlink:href="E30F13"/><verbe xlink:href="E30F11"/></relation> <!-- questions / répond -->
    <relation id="E30R3" type="MOD-N"><modifieur xlink:href="E30F4"/><nom xlink:href="E30F2"/></relation> <!-- château / guide -->
    <relation id="E30R4" type="MOD-N"><modifieur xlink:href="E30F9"/><nom xlink:href="E30F7"/></relation> <!-- aimable / homme -->
    <relation id="E30R5" type="MOD-N"><modifieur xlink:href="E30F15"/><nom xlink:href="E30F13"/></relation> <!-- visiteurs / questions -->
    <relation id="E30R6" type="MOD-N"><modifieur xlink:href="E30F8"/><nom xlink:href="E30F7"/></relation> <!-- fort / homme -->
    <relation id="E30R7" type="APPOS"><premier xlink:href="E30F4"/><appose xlink:href="E30F7"/></relation> <!-- château / homme -->
  </relations>
</E>
</DOCUMENT>
