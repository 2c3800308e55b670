import { type Markup, markup } from "../drawing/markup.js";

/** A figure is drawn twice, and the page shows the one that fits: shrinking one would make its text too small. */
export const STYLES: Markup = markup`
  *{box-sizing:border-box}
  html{background:#fff;color:#1f2933;font:15px/1.5 Helvetica,Arial,'Liberation Sans',sans-serif;
    -webkit-text-size-adjust:100%;-webkit-print-color-adjust:exact;print-color-adjust:exact}
  body{max-width:760px;margin:0 auto;padding:28px 16px 48px;overflow-wrap:break-word}
  h1{font-size:1.75em;line-height:1.2;margin:0 0 .4em}
  h2{font-size:1.25em;margin:1.8em 0 .5em;padding-bottom:.2em;border-bottom:2px solid #1f2933}
  h3{font-size:1em;margin:1.3em 0 .3em}
  p,ul{margin:.6em 0}
  ul{padding-left:1.3em}
  li{margin:.3em 0}
  b,h1,h3,td,tbody th{unicode-bidi:isolate}
  nav{margin:1em 0;font-size:.9em;display:flex;flex-wrap:wrap;gap:.2em 1.1em}
  summary{cursor:pointer;font-size:.9em}
  a,summary{color:#0072b2}
  .aside{color:#5b6670;font-size:.9em}
  .finding{margin:1em 0;padding:.3em 1em;border-left:4px solid #0072b2;background:#f3f5f7}
  .caution{border-color:#d55e00;background:#fdf3ea}
  .table{overflow-x:auto;margin:.8em 0}
  table{width:100%;border-collapse:collapse;font-size:.88em;line-height:1.35}
  th,td{padding:.35em .6em .35em 0;border-bottom:1px solid #dde1e5;text-align:left;vertical-align:top;max-width:18em}
  thead th{border-bottom:1px solid #1f2933;vertical-align:bottom}
  .number{text-align:right;font-variant-numeric:tabular-nums}
  td.number{white-space:nowrap}
  small{display:block;color:#5b6670;font-size:.88em}
  code{font-size:.9em;overflow-wrap:anywhere}
  .failed{color:#b34700}
  figure{margin:1em -10px}
  figure svg{display:block;margin:0 auto}
  .narrow{display:none}
  @media screen and (max-width:600px){.wide{display:none}.narrow{display:block}table{font-size:.8em}}
  @page{margin:16mm 14mm}
  @media print{
    html{font-size:10pt}
    body{max-width:none;padding:0}
    nav,details:not([open]){display:none}
    h2,h3,.lead{break-after:avoid}
    figure,tr,li,p,.finding,.person,.table{break-inside:avoid}
    figure{margin:.8em 0}
    figure svg{max-height:235mm}
    .table{overflow:visible}
    td,th{overflow-wrap:anywhere}
  }`;
