<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<!-- Written by a language model. No native speaker has reviewed it. -->
<TS version="2.1" language="zh_CN" sourcelanguage="en">
<context>
    <name>Kiosk</name>
    <message><source>few</source><translation>少数</translation></message>
    <message><source>Find your next favourite</source><translation>发现你的下一个最爱</translation></message>
    <message><source>Tell us what you think of a few {items}, and get a list of your own.</source><translation>说说你对一些{items}的看法，就能得到专属于你的推荐。</translation></message>
    <message><source>Pick a few {items} that you like, and get a list of your own.</source><translation>选一些你喜欢的{items}，就能得到专属于你的推荐。</translation></message>
    <message><source>Start</source><translation>开始</translation></message>
    <message><source>Answers are saved anonymously.</source><translation>你的回答会被匿名保存。</translation></message>
    <message><source>Which of these would you try?</source><translation>你想试试其中哪些？</translation></message>
    <message><source>Pick any, or none. Your list comes next.</source><translation>可以多选，也可以不选。接下来就是你的推荐。</translation></message>
    <message><source>What do you enjoy?</source><translation>你喜欢什么？</translation></message>
    <message><source>Tap once to choose, twice to turn down, again to clear.</source><translation>点一下表示喜欢，点两下表示不喜欢，再点一下取消。</translation></message>
    <message><source>Chosen</source><translation>已选</translation></message>
    <message><source>About you: {name}</source><translation>关于你：{name}</translation></message>
    <message><source>You don't have to say.</source><translation>可以不回答。</translation></message>
    <message><source>Skip</source><translation>跳过</translation></message>
    <message><source>{decade}s</source><translation>{decade}年代</translation></message>
    <message><source>, </source><translation>、</translation></message>
    <message><source>Mark the ones you know</source><translation>标记你{verb}的{items}</translation></message>
    <message><source>Leave the ones you haven't {verb}.</source><translation>没{verb}的不用标记。</translation></message>
    <message><source>Pick the ones you like</source><translation>选出你喜欢的</translation></message>
    <message><source>Tap as many as you want.</source><translation>想选几个就选几个。</translation></message>
    <message><source>Have you {verb} this one?</source><translation>这个你{verb}吗？</translation></message>
    <message><source>Say what you thought of it.</source><translation>说说你的感受。</translation></message>
    <message><source>Page {number} of {count}</source><translation>第 {number} 页，共 {count} 页</translation></message>
    <message><source>Loved</source><translation>超爱</translation></message>
    <message><source>Liked</source><translation>喜欢</translation></message>
    <message><source>Not for me</source><translation>不喜欢</translation></message>
    <message><source>Haven't {verb}</source><translation>没{verb}</translation></message>
    <message><source>Haven't {verb} it</source><translation>没{verb}</translation></message>
    <message><source>None of these</source><translation>都不选</translation></message>
    <message><source>Next</source><translation>下一步</translation></message>
    <message><source>See my list</source><translation>查看我的推荐</translation></message>
    <message><source>Finish</source><translation>结束</translation></message>
    <message><source>Back</source><translation>返回</translation></message>
    <message><source>Start over</source><translation>重新开始</translation></message>
    <message><source>Search</source><translation>搜索</translation></message>
    <message><source>For you</source><translation>为你推荐</translation></message>
    <message><source>NEW</source><translation>新品</translation></message>
    <message><source>You loved {title}</source><translation>你超爱“{title}”</translation></message>
    <message><source>You liked {title}</source><translation>你喜欢“{title}”</translation></message>
    <message><source>You chose {topic}</source><translation>你选了“{topic}”</translation></message>
    <message><source>Popular with people like you</source><translation>口味相近的人都喜欢</translation></message>
    <message><source>Popular with everyone</source><translation>大家都喜欢</translation></message>
    <message><source>Suits your answers</source><translation>与你的回答相符</translation></message>
    <message><source>Worth a look</source><translation>值得一试</translation></message>
    <message><source>Vol. {number}</source><translation>第 {number} 卷</translation></message>
    <message><source>No {items} are left to suggest here.</source><translation>这里没有更多可推荐的{items}了。</translation></message>
    <message><source>Item {id}</source><translation>条目 {id}</translation></message>
    <message><source>Your top {count}</source><translation>你的前 {count} 名</translation></message>
    <message><source>For everyone</source><translation>大众榜单</translation></message>
    <message><source>On your list too</source><translation>也在你的榜单上</translation></message>
    <message><source>Your answers brought in {count} of these.</source><translation>其中 {count} 个因你的回答而上榜。</translation></message>
    <message><source>Your answers have brought in nothing new yet.</source><translation>你的回答还没有带来新的推荐。</translation></message>
    <message><source>We don't know your taste yet. Search for one you love.</source><translation>我们还不了解你的口味。搜索一个你喜爱的吧。</translation></message>
    <message><source>Already {verb} one? Tap it.</source><translation>有{verb}的？点一下它。</translation></message>
    <message><source>Safe favourites</source><translation>大众之选</translation></message>
    <message><source>Distinctive picks</source><translation>个性之选</translation></message>
    <message><source>All {items}</source><translation>全部{items}</translation></message>
    <message><source>In the mood for…</source><translation>现在想要……</translation></message>
    <message><source>My answers</source><translation>我的回答</translation></message>
    <message><source>My path</source><translation>我的路径</translation></message>
    <message><source>Ask me more</source><translation>再问我一些</translation></message>
    <message><source>Number {number} on your list</source><translation>你的榜单第 {number} 名</translation></message>
    <message><source>New in the catalogue</source><translation>新上架</translation></message>
    <message><source>Already {verb} it?</source><translation>已经{verb}了？</translation></message>
    <message><source>Just hide it</source><translation>不再显示</translation></message>
    <message><source>Change any answer</source><translation>修改你的回答</translation></message>
    <message><source>Previous page</source><translation>上一页</translation></message>
    <message><source>Next page</source><translation>下一页</translation></message>
    <message><source>Search {items}, then tap one you love</source><translation>搜索{items}，点选你喜爱的</translation></message>
    <message><source>No {items} here match “{text}”.</source><translation>没有找到与“{text}”相符的{items}。</translation></message>
    <message><source>Space</source><translation>空格</translation></message>
    <message><source>Added {title}</source><translation>已添加“{title}”</translation></message>
    <message><source>Your path</source><translation>你的路径</translation></message>
    <message><source>Your path in tree {number}</source><translation>你在第 {number} 棵树中的路径</translation></message>
    <message><source>Answer a page to set out.</source><translation>先回答一页，就能看到路径。</translation></message>
    <message><source>{count} like you</source><translation>{count} 人与你相似</translation></message>
    <message><source>Made for you</source><translation>为你定制</translation></message>
    <message><source>Of these {everyone} people, {alike} went your way.</source><translation>这 {everyone} 人中，有 {alike} 人和你走了同一条路。</translation></message>
    <message><source>Closest group: {topics}</source><translation>最接近的分组：{topics}</translation></message>
    <message><source>Your group: those who skipped this</source><translation>你的分组：跳过这一步的人</translation></message>
    <message><source>These pages were made for you, from what you had told us.</source><translation>这些页面是根据你的回答为你定制的。</translation></message>
    <message><source>Done</source><translation>完成</translation></message>
    <message><source>Undo</source><translation>撤销</translation></message>
    <message><source>Started over.</source><translation>已重新开始。</translation></message>
    <message><source>Hid {title}.</source><translation>已隐藏“{title}”。</translation></message>
    <message><source>Not chosen</source><translation>未选</translation></message>
    <message><source>Left: safe favourites. Right: distinctive picks.</source><translation>向左：大众之选。向右：个性之选。</translation></message>
    <message><source>Still there? Touch to stay. Starting over in {seconds}</source><translation>还在吗？轻触屏幕继续。{seconds} 秒后重新开始</translation></message>
</context>
<context>
    <name>Names</name>
    <message><source>films</source><translation>电影</translation></message>
    <message><source>movies</source><translation>电影</translation></message>
    <message><source>shows</source><translation>节目</translation></message>
    <message><source>videos</source><translation>视频</translation></message>
    <message><source>books</source><translation>图书</translation></message>
    <message><source>novels</source><translation>小说</translation></message>
    <message><source>articles</source><translation>文章</translation></message>
    <message><source>games</source><translation>游戏</translation></message>
    <message><source>albums</source><translation>专辑</translation></message>
    <message><source>artists</source><translation>音乐人</translation></message>
    <message><source>songs</source><translation>歌曲</translation></message>
    <message><source>tracks</source><translation>曲目</translation></message>
    <message><source>products</source><translation>商品</translation></message>
    <message><source>items</source><translation>内容</translation></message>
    <message><source>seen</source><translation>看过</translation></message>
    <message><source>read</source><translation>读过</translation></message>
    <message><source>played</source><translation>玩过</translation></message>
    <message><source>heard</source><translation>听过</translation></message>
    <message><source>bought</source><translation>买过</translation></message>
    <message><source>tried</source><translation>试过</translation></message>
    <message><source>action</source><translation>动作</translation></message>
    <message><source>adult</source><translation>成人</translation></message>
    <message><source>adventure</source><translation>冒险</translation></message>
    <message><source>animation</source><translation>动画</translation></message>
    <message><source>anime</source><translation>动漫</translation></message>
    <message><source>biography</source><translation>传记</translation></message>
    <message><source>children</source><translation>儿童</translation></message>
    <message><source>children's</source><translation>儿童</translation></message>
    <message><source>comedy</source><translation>喜剧</translation></message>
    <message><source>crime</source><translation>犯罪</translation></message>
    <message><source>documentary</source><translation>纪录片</translation></message>
    <message><source>drama</source><translation>剧情</translation></message>
    <message><source>family</source><translation>家庭</translation></message>
    <message><source>fantasy</source><translation>奇幻</translation></message>
    <message><source>film-noir</source><translation>黑色电影</translation></message>
    <message><source>history</source><translation>历史</translation></message>
    <message><source>horror</source><translation>恐怖</translation></message>
    <message><source>humor</source><translation>幽默</translation></message>
    <message><source>humour</source><translation>幽默</translation></message>
    <message><source>imax</source><translation>IMAX</translation></message>
    <message><source>music</source><translation>音乐</translation></message>
    <message><source>musical</source><translation>歌舞</translation></message>
    <message><source>mystery</source><translation>悬疑</translation></message>
    <message><source>news</source><translation>新闻</translation></message>
    <message><source>romance</source><translation>爱情</translation></message>
    <message><source>sci-fi</source><translation>科幻</translation></message>
    <message><source>science fiction</source><translation>科幻</translation></message>
    <message><source>science-fiction</source><translation>科幻</translation></message>
    <message><source>short</source><translation>短片</translation></message>
    <message><source>sport</source><translation>运动</translation></message>
    <message><source>thriller</source><translation>惊悚</translation></message>
    <message><source>war</source><translation>战争</translation></message>
    <message><source>western</source><translation>西部</translation></message>
    <message><source>classics</source><translation>经典</translation></message>
    <message><source>comics</source><translation>漫画</translation></message>
    <message><source>fiction</source><translation>小说</translation></message>
    <message><source>historical fiction</source><translation>历史小说</translation></message>
    <message><source>non-fiction</source><translation>非虚构</translation></message>
    <message><source>poetry</source><translation>诗歌</translation></message>
    <message><source>science</source><translation>科学</translation></message>
    <message><source>young adult</source><translation>青少年</translation></message>
    <message><source>alternative</source><translation>另类</translation></message>
    <message><source>blues</source><translation>蓝调</translation></message>
    <message><source>classical</source><translation>古典</translation></message>
    <message><source>country</source><translation>乡村</translation></message>
    <message><source>dance</source><translation>舞曲</translation></message>
    <message><source>electronic</source><translation>电子</translation></message>
    <message><source>folk</source><translation>民谣</translation></message>
    <message><source>hip-hop</source><translation>嘻哈</translation></message>
    <message><source>indie</source><translation>独立</translation></message>
    <message><source>jazz</source><translation>爵士</translation></message>
    <message><source>metal</source><translation>金属</translation></message>
    <message><source>pop</source><translation>流行</translation></message>
    <message><source>punk</source><translation>朋克</translation></message>
    <message><source>rock</source><translation>摇滚</translation></message>
    <message><source>beauty</source><translation>美妆</translation></message>
    <message><source>clothing</source><translation>服装</translation></message>
    <message><source>electronics</source><translation>电子产品</translation></message>
    <message><source>home</source><translation>家居</translation></message>
    <message><source>puzzle</source><translation>益智</translation></message>
    <message><source>racing</source><translation>竞速</translation></message>
    <message><source>rpg</source><translation>角色扮演</translation></message>
    <message><source>simulation</source><translation>模拟</translation></message>
    <message><source>sports</source><translation>体育</translation></message>
    <message><source>strategy</source><translation>策略</translation></message>
    <message><source>toys</source><translation>玩具</translation></message>
    <message><source>age</source><translation>年龄</translation></message>
    <message><source>gender</source><translation>性别</translation></message>
    <message><source>sex</source><translation>性别</translation></message>
    <message><source>occupation</source><translation>职业</translation></message>
    <message><source>female</source><translation>女</translation></message>
    <message><source>male</source><translation>男</translation></message>
    <message><source>under 18</source><translation>18 岁以下</translation></message>
    <message><source>other</source><translation>其他</translation></message>
    <message><source>academic or educator</source><translation>教育工作者</translation></message>
    <message><source>artist</source><translation>艺术家</translation></message>
    <message><source>clerical or admin</source><translation>文员或行政</translation></message>
    <message><source>college student</source><translation>大学生</translation></message>
    <message><source>customer service</source><translation>客服</translation></message>
    <message><source>doctor or health care</source><translation>医护人员</translation></message>
    <message><source>executive or manager</source><translation>管理人员</translation></message>
    <message><source>farmer</source><translation>农民</translation></message>
    <message><source>homemaker</source><translation>全职持家</translation></message>
    <message><source>school student</source><translation>中小学生</translation></message>
    <message><source>lawyer</source><translation>律师</translation></message>
    <message><source>programmer</source><translation>程序员</translation></message>
    <message><source>retired</source><translation>退休</translation></message>
    <message><source>sales or marketing</source><translation>销售或市场</translation></message>
    <message><source>scientist</source><translation>科研人员</translation></message>
    <message><source>self-employed</source><translation>自由职业</translation></message>
    <message><source>technician or engineer</source><translation>技术员或工程师</translation></message>
    <message><source>trade or craft</source><translation>技工</translation></message>
    <message><source>unemployed</source><translation>待业</translation></message>
    <message><source>writer</source><translation>作家</translation></message>
</context>
<context>
    <name>Web</name>
    <message><source>Continue</source><translation>继续</translation></message>
    <message><source>All done</source><translation>完成了</translation></message>
    <message><source>Here is your list.</source><translation>这是你的推荐榜单。</translation></message>
    <message><source>One moment…</source><translation>请稍候……</translation></message>
    <message><source>You have marked this one</source><translation>这个你已经标记过了</translation></message>
    <message><source>There is no room for more answers.</source><translation>回答数量已达上限。</translation></message>
    <message><source>No connection. Your answers are kept, and we are trying again.</source><translation>网络已断开。你的回答已保留，正在重试。</translation></message>
    <message><source>Something went wrong: {detail}</source><translation>出错了：{detail}</translation></message>
    <message><source>Your answers are sent to {site} to make your list.</source><translation>你的回答会发送到 {site}，用于生成推荐。</translation></message>
    <message><source>Your answers may be shared with {site}.</source><translation>你的回答可能会提供给 {site}。</translation></message>
    <message><source>Answers are shown on the presenter's screen.</source><translation>你的回答会显示在演示者的屏幕上。</translation></message>
    <message><source>Answers are saved anonymously, and shown on the presenter's screen.</source><translation>你的回答会被匿名保存，并显示在演示者的屏幕上。</translation></message>
    <message><source>Your answers stay on this device.</source><translation>你的回答只保留在这台设备上。</translation></message>
    <message><source>Your answers are shared with {site}.</source><translation>你的回答会提供给 {site}。</translation></message>
    <message><source>Download answers</source><translation>下载回答</translation></message>
    <message><source>Light</source><translation>浅色</translation></message>
    <message><source>Dark</source><translation>深色</translation></message>
</context>
</TS>
