export const PAGE_CSS = `html{background:var(--paper);color:var(--ink);-webkit-text-size-adjust:100%}
body{max-width:720px;margin:0 auto;padding:0 16px 3rem;font:1rem/1.55 system-ui,-apple-system,"Segoe UI",sans-serif;overflow-wrap:anywhere;text-wrap:pretty}
a{color:var(--series0)}
h1,h2,.summary{font-family:Charter,"Iowan Old Style",Georgia,serif}
h1{margin:2rem 0 .6rem;font-size:clamp(1.8rem,6vw,2.6rem);line-height:1.12;letter-spacing:-.01em}
h2{margin:3.2rem 0 .8rem;padding-top:.7rem;border-top:2px solid var(--ink);font-size:1.5rem;line-height:1.2;break-after:avoid}
.summary{margin:0 0 1.2rem;font-size:1.14rem;color:var(--muted)}
nav{display:flex;flex-wrap:wrap;align-items:center;gap:.3rem 1.1rem;font-size:.85rem;line-height:1.8}
.site{min-height:3rem;border-bottom:1px solid var(--grid)}
.site b{letter-spacing:.12em;text-transform:uppercase}
.site button{margin-left:auto;padding:.25rem .7rem;border:1px solid var(--muted);border-radius:1rem;background:none;color:inherit;font:inherit;line-height:1.3;cursor:pointer}
.facts{display:grid;grid-template-columns:repeat(auto-fit,minmax(min(100%,260px),1fr));gap:1.1rem 2rem;margin:1.8rem 0;padding:0;list-style:none}
.facts li{padding-top:.5rem;border-top:1px solid var(--grid);font-size:.93rem;line-height:1.4;break-inside:avoid}
.facts b{display:block;font-size:1.9rem;line-height:1.25;letter-spacing:-.02em}
.flag{margin:1rem 0;break-inside:avoid;padding:.6rem .9rem;border-left:3px solid var(--series3);background:var(--flag);font-size:.9rem}
.flag b{display:block;font-size:.72rem;letter-spacing:.08em;text-transform:uppercase}
.flag.plain{border-color:var(--muted);background:var(--panel)}
.flag ul{margin:.2rem 0 0;padding-left:1.1rem}
.grid{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(100%,320px),1fr));column-gap:32px}
.grid figure{display:grid;grid-row:span 3;grid-template-rows:subgrid;grid-template-columns:minmax(0,1fr);margin:1.2rem 0;container-type:normal}
.grid h3{font-size:.95rem}
.listing table{width:100%;font-size:.85rem}
.listing td:first-child{overflow-wrap:normal}
@media screen and (max-width:560px){.prose thead{display:none}.prose tr{display:block;padding:.5rem 0;border-bottom:1px solid var(--grid)}
.prose td{display:block;padding:0;border:0;text-align:left;white-space:normal}.prose td:first-child{font-weight:700}
.prose td+td:not(:empty)::before{content:attr(data-column) ": ";color:var(--muted)}}
.story{padding:0;list-style:none;font-size:.93rem}
.story>li{padding:.45rem 0 .45rem 1rem;border-left:2px solid var(--grid);break-inside:avoid}
.story p{margin:0}
.story .note{margin:.1rem 0}
.story table,pre{font:.78rem/1.5 ui-monospace,Menlo,Consolas,monospace}
.story table{overflow-wrap:anywhere}
.story td:first-child{white-space:nowrap;color:var(--muted)}
.rules{padding:.8rem 0;background:var(--panel);white-space:pre-wrap;tab-size:2;counter-reset:line}
.rules>span{display:block;padding:0 .8rem 0 3.4rem;text-indent:-3rem;counter-increment:line}
.rules>span::before{content:counter(line);display:inline-block;width:2.2rem;margin-right:.8rem;text-align:right;text-indent:0;color:var(--muted)}
.rules .assumed{background:var(--flag)}
.rules .comment{color:var(--muted)}
.links{padding:0;list-style:none}
.links li{padding:.8rem 0;border-bottom:1px solid var(--grid)}
.links a{font-size:1.15rem;font-weight:700}
.links p{margin:.2rem 0 0;font-size:.93rem;color:var(--muted)}
footer{margin-top:3rem;padding-top:.8rem;border-top:1px solid var(--grid);font-size:.8rem;color:var(--muted)}
@media print{nav{display:none}.grid{display:block}.grid figure{display:block}body{padding:0;font-size:10.5pt}*{print-color-adjust:exact}@page{margin:16mm}}`;
