startTables();
if (data.runs) drawScaling(data.runs);
else drawReport();
