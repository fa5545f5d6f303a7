<?xml version="1.0" encoding="UTF-8"?>
<phyloxml xmlns="http://www.phyloxml.org">
<phylogeny rooted="true">
<clade>
<clade>
<branch_length>1</branch_length>
<confidence type="percent_support">90</confidence>
<clade>
<name>A</name>
<branch_length>1</branch_length>
</clade>
<clade>
<name>B</name>
<branch_length>2</branch_length>
</clade>
</clade>
<clade>
<name>C</name>
<branch_length>1</branch_length>
</clade>
<clade>
<name>D</name>
<branch_length>3</branch_length>
</clade>
</clade>
</phylogeny>
<phylogeny rooted="false">
<clade>
<clade>
<branch_length>1</branch_length>
<clade>
<name>A</name>
<branch_length>1</branch_length>
</clade>
<clade>
<name>B</name>
<branch_length>1</branch_length>
</clade>
</clade>
<clade>
<name>C</name>
<branch_length>2</branch_length>
</clade>
</clade>
</phylogeny>
<phylogeny rooted="false">
<clade>
<name>0.5</name>
<clade>
<name>14</name>
<confidence type="percent_support">80</confidence>
<clade>
<name>A</name>
</clade>
<clade>
<name>B</name>
</clade>
</clade>
<clade>
<name>80/95</name>
<clade>
<name>C</name>
</clade>
<clade>
<name>D</name>
</clade>
</clade>
<clade>
<name>E</name>
</clade>
</clade>
</phylogeny>
<phylogeny rooted="true">
<clade>
<clade>
<confidence type="percent_support">0.5</confidence>
<clade>
<name>A</name>
</clade>
<clade>
<name>B</name>
</clade>
</clade>
<clade>
<confidence type="percent_support">1</confidence>
<clade>
<name>C</name>
</clade>
<clade>
<name>D</name>
</clade>
</clade>
<clade>
<name>E</name>
</clade>
</clade>
</phylogeny>
<phylogeny rooted="true">
<clade>
<clade>
<name>Apes</name>
<branch_length>1</branch_length>
<confidence type="percent_support">95</confidence>
<clade>
<name>a/1</name>
<branch_length>1</branch_length>
</clade>
<clade>
<name>b|2</name>
<branch_length>1</branch_length>
</clade>
</clade>
<clade>
<name>it's</name>
<branch_length>2.5</branch_length>
</clade>
</clade>
</phylogeny>
</phyloxml>
